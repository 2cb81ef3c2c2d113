//! What `run` and `render` write.

use crate::Folder;
use starwheel::render::{Renderer, Screen};
use starwheel::{PresetOptions, Simulation2};
use std::io::Write;

fn rows(table: &str) -> Vec<Vec<f64>> {
    let row = |line: &str| line.split(',').map(|cell| cell.parse().unwrap()).collect();
    table.lines().skip(1).map(row).collect()
}

#[test]
fn run_prints_the_last_step_or_every_nth() {
    let folder = Folder::new();
    folder.write(
        "coast.json",
        r#"{ "dt": 0.5, "bodies": [{ "velocity": [2, -1], "radius": 3, "charge": 4 }] }"#,
    );
    assert_eq!(
        folder.run("run coast.json --steps 5"),
        "time,id,x,y,vx,vy,mass,radius,charge\n2.5,0,5,-2.5,2,-1,1,3,4\n"
    );
    let times =
        |arguments| rows(&folder.run(arguments)).iter().map(|row| row[0]).collect::<Vec<_>>();
    assert_eq!(times("run coast.json --steps 5 --every 2"), [0.0, 1.0, 2.0, 2.5]);
    assert_eq!(times("run coast.json --steps 4 --every 2"), [0.0, 1.0, 2.0]);
}

#[test]
fn a_table_under_gravity_completes_a_circular_orbit() {
    let folder = Folder::new();
    // With G·M = 4 and r = 1, the speed is 2 and the period is π.
    folder.write("orbit.CSV", "Name;X;Y;Z;VY;Mass\nstar;0;0;0;0;8\nmote;0;0;1,0;2;0");
    let table = folder.run(&format!(
        "run orbit.CSV --steps 1e3 --dt {} --gravity 0.5",
        std::f64::consts::PI / 2e3
    ));
    assert!(table.starts_with("time,id,x,y,z,vx,vy,vz,mass,radius,charge\n"));
    let mote = &rows(&table)[1];
    assert!(mote[3].abs() < 1e-4 && (mote[4] + 1.0).abs() < 1e-4, "half a turn: {mote:?}");
}

#[test]
fn the_output_reads_back_exactly() {
    let folder = Folder::new();
    folder.run("run classic --steps 30 --every 10 --out path.csv");
    assert_eq!(folder.run("run path.csv"), folder.run("run classic --steps 30"));
}

#[test]
fn a_run_continues_from_a_snapshot_or_a_scene() {
    let folder = Folder::new();
    for file in ["half.snapshot", "half.json"] {
        folder.run(&format!("run classic --seed 3 --steps 20 --out {file}"));
        assert_eq!(
            folder.run(&format!("run {file} --steps 20")),
            folder.run("run classic --seed 3 --steps 40")
        );
    }
}

#[test]
fn a_dash_reads_standard_input() {
    let folder = Folder::new();
    let mut child = folder.start("run -");
    child.stdin.take().unwrap().write_all(b"x,y\n1,2").unwrap();
    assert!(child.wait_with_output().unwrap().stdout.ends_with(b"\n0,0,1,2,0,0,1,0,0\n"));
}

#[test]
fn render_writes_the_picture_that_the_renderer_draws() {
    let folder = Folder::new();
    folder.run("render galaxy --count 2000 --steps 3 --width 90 --height 60 --out galaxy.png");
    let mut png =
        png::Decoder::new(std::io::Cursor::new(folder.read("galaxy.png"))).read_info().unwrap();
    let mut pixels = vec![0; 90 * 60 * 4];
    png.next_frame(&mut pixels).unwrap();

    let mut sim = Simulation2::preset("galaxy", &PresetOptions::new().count(2000)).unwrap();
    let mut renderer = Renderer::new();
    renderer.track(&sim).unwrap();
    sim.step_by(3).unwrap();
    assert!(pixels == renderer.draw(&sim, Screen::new(90, 60)).unwrap().rgba);
}

#[test]
fn a_mistake_gets_a_message_with_its_place_or_its_cure() {
    let folder = Folder::new();
    folder.write("comma.json", "{\n  \"dt\": 1\n  \"seed\": 2 }");
    folder.write("slip.csv", "x,y,mas\n0,0,1");
    folder.write("escape.csv", "x,y\n0,\x1b[2J");
    folder.write("bare.tab", "4\t0\t1");
    folder.write("cut.snapshot", &Simulation2::default().snapshot().unwrap()[..40]);
    std::fs::File::create(folder.path("huge.csv")).unwrap().set_len((256 << 20) + 1).unwrap();
    for (arguments, words) in [
        ("run clasic", "did you mean \"classic\""),
        ("run missing.json", "cannot read missing.json"),
        ("run comma.json", "line 3"),
        ("run slip.csv", "slip.csv: row 1, column 3"),
        ("run escape.csv", "\"\u{fffd}[2J\""),
        ("run bare.tab", "starts with \"4 0 1\""),
        ("run cut.snapshot", "cut off"),
        ("run huge.csv", "256 MiB"),
        ("run slip.csv --count 3", "for presets"),
        ("run classic --steps -1", "whole number"),
        ("run classic --seed -1", "whole number"),
        ("run classic --count -1", "whole number"),
        ("run classic --seed 1e16", "below 2^53"),
        ("watch classic --speed -1", "from 0.001"),
        ("run classic --steps 1000000001", "at most"),
        ("run classic --every 0", "1 or more"),
        ("run classic --every 1 --out a.snapshot", "needs CSV"),
        ("run classic --dt -1", "dt must be more than 0"),
        ("run classic --count 1e9", "limit"),
        ("render classic --out a.jpg", ".png"),
        ("watch classic", "needs a terminal"),
    ] {
        folder.fail(arguments, words);
    }
}

#[test]
fn the_manuals_commands_run() {
    let folder = Folder::new();
    folder.write("scene.json", include_str!("../samples/scene-v1.json"));
    folder.write("planets.csv", include_str!("../samples/planets/plain.csv"));
    let lines = include_str!("../../docs/command-line.md").lines();
    // `watch` needs a terminal, and has tests of its own.
    let commands: Vec<_> = lines
        .filter_map(|line| line.strip_prefix("starwheel "))
        .filter(|command| !command.starts_with("watch"))
        .collect();
    assert!(commands.len() >= 3);
    for command in commands {
        // The whole galaxy would take minutes.
        folder.run(&command.replace(" galaxy ", " galaxy --count 200 "));
    }
}

#[test]
fn the_shipped_schema_is_current() {
    let is_current = Folder::new().run("schema") == include_str!("../../www/scene.schema.json");
    assert!(is_current, "run ./build.sh schema");
}
