//! Scripts written for a release keep working. Add to these lists, and never take away.

use crate::Folder;

const SOURCE_OPTIONS: &str = "--count --seed --dt --gravity --softening --columns --threads";

#[test]
fn every_released_command_and_option_is_there() {
    let folder = Folder::new();
    for (command, own) in [
        ("watch", "--speed"),
        ("run", "--steps --every --out -o --format csv snapshot scene"),
        ("render", "--steps --out -o --width --height --view --frames --every --fps"),
    ] {
        let help = folder.run(&format!("{command} --help"));
        let words: Vec<_> = help.split([' ', ',', ':', '\n']).collect();
        for option in own.split(' ').chain(SOURCE_OPTIONS.split(' ')) {
            assert!(words.contains(&option), "{command} has lost {option}");
        }
    }
    assert!(folder.run("presets").starts_with("galaxy "));
    assert!(folder.run("schema").starts_with('{'));
    assert!(folder.run("--version").starts_with("starwheel "));
}

#[test]
fn every_released_extension_chooses_its_format() {
    let folder = Folder::new();
    for (extension, start) in [
        ("csv", &b"time,id,x,y,vx,vy,mass,radius,charge\n"[..]),
        ("json", b"{"),
        ("snapshot", b"\x89STARWHL"),
        ("snap", b"\x89STARWHL"),
        ("starwheel", b"\x89STARWHL"),
        ("bin", b"\x89STARWHL"),
    ] {
        folder.run(&format!("run classic -o out.{extension}"));
        assert!(folder.read(&format!("out.{extension}")).starts_with(start), "{extension}");
    }
}
