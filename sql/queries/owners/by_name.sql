SELECT * FROM owners WHERE name = $1;
