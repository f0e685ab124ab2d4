DELETE FROM links WHERE fold = $1 AND code = $2;
