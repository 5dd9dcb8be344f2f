use std::fs;

#[test]
fn the_header_is_the_one_that_the_source_gives() {
    let folder = env!("CARGO_MANIFEST_DIR");
    let config = cbindgen::Config::from_file(format!("{folder}/cbindgen.toml")).unwrap();
    let bindings =
        cbindgen::Builder::new().with_config(config).with_src(format!("{folder}/src/lib.rs"));
    let (mut header, path) = (Vec::new(), format!("{folder}/include/sparring.h"));
    bindings.generate().unwrap().write(&mut header);
    if std::env::var_os("SPARRING_WRITE_HEADER").is_some() {
        fs::write(&path, &header).unwrap();
    }
    assert!(fs::read(&path).unwrap() == header, "the header is stale. Run `just header`");
}
