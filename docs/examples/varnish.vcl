# Varnish in front of terse. See docs/cdn.md. The built-in rules do the rest: they keep what has
# s-maxage, and nothing that terse marks private or no-store.
vcl 4.1;

backend terse {
    .host = "192.0.2.10";
    .port = "80";
}

# The machines that run `terse notify` or `terse cron`. A TLS proxy in front must not be among them.
acl purgers {
    "192.0.2.0"/24;
}

sub vcl_recv {
    # The host of base_url. A copy kept under any other name would not be purged.
    set req.http.Host = "sho.rt";

    if (req.method == "PURGE") {
        if (client.ip !~ purgers) {
            return (synth(403));
        }
        return (purge);
    }

    # Cookies matter to terse's own pages alone, and would make every request with one a miss.
    if (req.url ~ "/[A-Za-z0-9_-]+$" && req.url !~ "/(-|v1)/" && req.method == "GET") {
        return (hash);
    }
}
