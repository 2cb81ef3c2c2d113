//! Tables in the layouts of public data files, through the command.

use crate::Folder;

fn with_samples() -> Folder {
    let folder = Folder::new();
    for file in std::fs::read_dir("tests/samples/tables").unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), folder.0.path().join(file.file_name())).unwrap();
    }
    folder
}

#[test]
fn each_sample_gives_its_bodies() {
    let folder = with_samples();
    for (source, bodies, last_row) in [
        ("dates.csv", 2, "2450001.5,1,0.999,0.017,0,-0.1,6.2,0,5e+24,"),
        ("uvw.csv", 2, "0,1,-1,0,0,-0.1,-0.5,0.3,3,"),
        ("derivatives.csv", 2, "0,1,4,0,0,15.8,0.25,"),
        ("labelled-heading.csv", 2, "0,1,2,0,0,0,2,0,0.1,"),
        ("horizons.txt", 1, "2450001.5,0,149000000,22500000,1100,-4.5,29,0.001,1,"),
        ("no-headings.tab --columns mass,x,y,z,vx,vy,-", 2, "0,1,3,0,0,0,1.1,0,0.5,"),
        ("colour-names.csv", 2, "0,1,40,0,0,3,1,1,"),
    ] {
        let table = folder.run(&format!("run {source} --steps 0"));
        assert_eq!(table.lines().count(), 1 + bodies, "{table}");
        assert!(table.lines().last().unwrap().starts_with(last_row), "{table}");
    }
    folder.fail("run gm-with-unit.csv", "GM serves as the mass");
    folder.fail("run no-headings.tab", "--columns");
    folder.fail("run classic --columns x,y", "for tables");
}

#[test]
fn ignored_numbers_beside_a_default_get_a_warning() {
    let folder = Folder::new();
    folder.write("heft.csv", "x,y,heft\n1,2,3");
    let output = folder.start("run heft.csv --steps 0").wait_with_output().unwrap();
    let warning = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && warning.contains("\"heft\" are ignored"), "{warning}");
    assert!(folder.run("run heft.csv --steps 0 --columns x,y,mass").ends_with("1,2,0,0,3,0,0\n"));
}
