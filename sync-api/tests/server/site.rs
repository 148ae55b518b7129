//! Static files, their headers, and CORS.

use crate::harness::Server;

fn serving_a_site() -> Server {
    let mut server = Server::stopped();
    std::fs::create_dir_all(server.path("site/assets")).unwrap();
    for name in ["index.html", "sw.js", "assets/a-1.wasm", "assets/a-1.wasm.br", "assets/a-1.wasm.gz"] {
        std::fs::write(server.path("site").join(name), name).unwrap();
    }
    server.restart(&["--web", "site", "--allow-origin", "https://a.example/,https://b.example"]);
    server
}

#[test]
fn files_go_out_in_the_best_encoding_that_the_client_takes() {
    let server = serving_a_site();
    for (accepted, coding, file) in
        [("gzip, deflate, br", Some("br"), ".br"), ("br;q=0, GZIP;q=0.5", Some("gzip"), ".gz"), ("identity", None, "")]
    {
        let api = server.api.with_header("accept-encoding", accepted);
        let response = api.send("GET", "/assets/a-1.wasm", b"").unwrap();
        let header = |name| response.headers().get(name).map(|value| value.to_str().unwrap());
        assert_eq!(
            (header("content-encoding"), response.body()),
            (coding, &format!("assets/a-1.wasm{file}").into_bytes())
        );
        assert_eq!((header("content-type"), header("vary")), (Some("application/wasm"), Some("Accept-Encoding")));
        assert_eq!(header("cache-control"), Some("public, max-age=31536000, immutable"));
        let again = api.with_header("if-none-match", header("etag").unwrap()).send("GET", "/assets/a-1.wasm", b"");
        assert_eq!(again.unwrap().status(), 304);
    }
}

#[test]
fn routes_get_the_page_and_missing_files_do_not() {
    let server = serving_a_site();
    for (path, file) in [("/", "index.html"), ("/life/replay/bo/a%2Fb.rle", "index.html"), ("/sw.js", "sw.js")] {
        let response = server.api.send("GET", path, b"").unwrap();
        assert_eq!(
            (response.body(), response.headers()["cache-control"].as_bytes()),
            (&file.as_bytes().to_vec(), &b"no-cache"[..])
        );
        let policy = response.headers()["content-security-policy"].to_str().unwrap();
        assert!(policy.starts_with("default-src 'none'") && !policy.contains("'unsafe-"), "{policy}");
    }
    for path in ["/assets/a-0.wasm", "/favicon.ico", "/assets/../../data/tessera.redb"] {
        assert_eq!(server.api.send("GET", path, b"").unwrap().status(), 404, "{path}");
    }
}

#[test]
fn only_allowed_origins_may_read_the_api_errors_included() {
    let server = serving_a_site();
    for (origin, allowed) in
        [("https://a.example", true), ("https://b.example", true), ("https://a.example.evil.example", false)]
    {
        for (method, status) in [("OPTIONS", 204), ("GET", 401)] {
            let response = server.api.with_header("origin", origin).send(method, "/api/v1/sync/pull", b"").unwrap();
            let answer = response.headers().get("access-control-allow-origin").map(|value| value.to_str().unwrap());
            assert_eq!((response.status().as_u16(), answer), (status, allowed.then_some(origin)));
        }
    }
}
