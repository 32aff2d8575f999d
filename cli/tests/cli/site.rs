//! `drop7 site`

use crate::harness::Home;

#[test]
fn a_site_replaces_an_earlier_one_but_nothing_else() {
    let home = Home::new();
    for _ in 0..2 {
        assert!(home.run("site public").out.contains("web host"));
    }
    let page = std::fs::read_to_string(home.path("public/index.html")).unwrap();
    assert!(page.contains("data-static"));

    std::fs::write(home.path("public/notes.txt"), "mine").unwrap();
    home.run("site public").assert_fails(2, "notes.txt");
    std::fs::create_dir(home.path("own")).unwrap();
    std::fs::write(home.path("own/index.html"), "mine").unwrap();
    home.run("site own").assert_fails(2, "index.html");
    home.run("site own/index.html").assert_fails(2, "is a file");
    assert_eq!(std::fs::read(home.path("own/index.html")).unwrap(), b"mine");
}

#[test]
fn a_site_that_was_cut_short_anywhere_is_written_again() {
    let home = Home::new();
    home.run("site public");
    let listing = home.path("public/files.json");
    let whole = std::fs::read(&listing).unwrap();
    for length in [0, 100] {
        std::fs::write(&listing, &whole[..length]).unwrap();
        assert_eq!(home.run("site public").code, Some(0));
        assert_eq!(std::fs::read(&listing).unwrap(), whole);
    }
}
