//! Tables in the layouts of public data files give their bodies, and say what was left out.

use crate::{assert_refused, test};
use starwheel::ErrorCode::InvalidInput;
use starwheel::scene::{TableOptions, inspect_csv};
use starwheel::{AnySimulation, Color, Result, Simulation3, dvec3, with_simulation};

macro_rules! sample {
    ($name:literal) => {
        include_str!(concat!("../samples/tables/", $name))
    };
}

fn named(columns: &str) -> TableOptions {
    TableOptions::new()
        .columns(columns.split(',').map(|name| Some(name.into())).collect::<Vec<_>>())
}

fn read_with(table: &str, options: &TableOptions) -> Result<Simulation3> {
    let mut sim = Simulation3::default();
    sim.add_bodies_from_csv_with(table, options).map(|_| sim)
}

fn read(table: &str) -> Result<Simulation3> {
    read_with(table, &TableOptions::new())
}

fn xs(table: &str) -> Vec<f64> {
    let sim = read(table).unwrap_or_else(|error| panic!("{table}: {error}"));
    sim.positions().iter().map(|position| position.x).collect()
}

#[test]
fn gm_is_not_passed_over_whatever_its_unit() {
    assert_refused(read(sample!("gm-with-unit.csv")), InvalidInput, &["gm_km3_s2", "\"mass\""]);
    for heading in ["GM", "GM (km^3/s^2)", "planet_gm", "gm_m3s2"] {
        assert_refused(read(&format!("x,y,{heading}\n1,2,3")), InvalidInput, &["GM serves"]);
    }
    assert_eq!(read("x,y,gm_km3_s2,mass,Gmag\n1,2,3,4,5").unwrap().masses(), [4.0]);
    assert_eq!(read("x,y,Gmag\n1,2,3").unwrap().masses(), [1.0]);
}

#[test]
fn dates_are_the_time_if_each_lists_the_same_names() {
    let any = AnySimulation::from_csv(sample!("dates.csv")).unwrap();
    assert_eq!(with_simulation!(&any, sim => (sim.count(), sim.time())), (2, 2_450_001.5));
    for (heading, early, late) in [
        ("JD", "9.5", "10.5"),
        ("JDTDB", "\"9,5\"", "\"10,5\""),
        ("epoch", "2023-12-31", "2024-1-2"),
        ("Date", "2024-01-02T09:00:00Z", "2024-01-02T10:00:00Z"),
        ("date", "A.D. 1995-Sep-30 00:00", "A.D. 1995-Oct-01 00:00"),
    ] {
        let rows = format!("a,{late},1,0\nb,{late},2,0\nb,{early},3,0\na,{early},4,0");
        for identity in ["name", "body"] {
            assert_eq!(xs(&format!("{identity},{heading},x,y\n{rows}")), [1.0, 2.0]);
        }
    }
    let unordered = "name,date,x,y\na,01/02/2024,1,0\na,02/01/2024,2,0";
    assert_refused(read(unordered), InvalidInput, &["row 2, column 2", "2024-01-31"]);
}

#[test]
fn other_dates_drop_no_body() {
    for table in [
        "name,epoch,x,y\na,1801,1,0\nb,1802,2,0",
        "name,date,x,y\na,01/02/2024,1,0\nb,01/02/2024,2,0",
        "name,date,x,y\na,,1,0\na,5,2,0",
        "date,x,y\n1,1,0\n2,2,0",
        "name,time,date,x,y\na,0,1,1,0\na,0,2,2,0",
    ] {
        assert_eq!(xs(table), [1.0, 2.0], "{table}");
    }
}

#[test]
fn derivatives_and_uvw_are_velocities() {
    let sim = read(sample!("derivatives.csv")).unwrap();
    assert_eq!((sim.masses(), sim.velocities()[1]), (&[1e3, 0.25][..], dvec3(0.0, 15.8, 0.0)));
    assert_eq!(read(sample!("uvw.csv")).unwrap().velocities()[1], dvec3(-0.1, -0.5, 0.3));
    for (table, velocity) in [
        ("x,y,U,V\n0,0,7,8", dvec3(0.0, 0.0, 0.0)),
        ("x,y,U,V,W,vx\n0,0,7,8,9,1", dvec3(1.0, 0.0, 0.0)),
        ("x,y,dx/dt (km/s),vx,DY / DT\n0,0,7,1,2", dvec3(1.0, 2.0, 0.0)),
    ] {
        assert_eq!(read(table).unwrap().velocities(), [velocity], "{table}");
    }
}

#[test]
fn a_label_may_stand_before_the_headings() {
    let table = sample!("labelled-heading.csv");
    for table in [table.into(), table.replace(',', ""), table.replace("# Format", "Columns")] {
        let sim = read(&table).unwrap();
        assert_eq!((sim.masses(), sim.velocities()[1].y), (&[8.0, 0.1][..], 2.0), "{table}");
    }
}

#[test]
fn a_horizons_table_is_one_body_at_its_last_epoch() {
    let labelled = sample!("horizons-labels.txt");
    let labels = [" X =", " Y =", " Z =", "VX=", "VY=", "VZ=", "LT=", "RG=", "RR="];
    let bare = labels.iter().fold(labelled.to_owned(), |text, label| text.replace(label, "  "));
    for table in [sample!("horizons.txt"), labelled, &bare, &labelled.replace('\n', "\r")] {
        let sim = read(table).unwrap();
        assert_eq!(sim.positions(), [dvec3(1.49e8, 2.25e7, 1.1e3)]);
        assert_eq!(sim.velocities(), [dvec3(-4.5, 29.0, 1e-3)]);
        assert!(sim.body(0).unwrap().name.unwrap().starts_with("Rock"));
    }
    assert_eq!(read(&labelled.repeat(3)).unwrap().count(), 3);
    let later = format!("{labelled}{}", labelled.replace("2450001.5", "2450002.5"));
    assert_refused(read(&later), InvalidInput, &["row 47", "another date"]);
    assert_refused(read(&labelled.replace("$$EOE", "")), InvalidInput, &["cut off"]);
    assert_refused(read(&labelled.replace(" X =", "EC=")), InvalidInput, &["Vector Table"]);
    assert_refused(read(&labelled.replace("1.49", "1.4?")), InvalidInput, &["row 20", "\"X\""]);
}

#[test]
fn named_columns_serve_for_headings_and_override_them() {
    let table = sample!("no-headings.tab");
    assert_refused(read(table), InvalidInput, &["`columns`", "--columns"]);
    let all = named("mass,x,y,z,vx,vy,-");
    for table in [
        table.into(),
        table.replace('\t', "  "),
        table.replace('\t', ";").replace('.', ","),
        format!("Runs from 1990 to 2020\n# 1 2\n\nx\ty\tm\ta\tb\tc\td\n{table}"),
    ] {
        let sim = read_with(&table, &all).unwrap();
        assert_eq!((sim.masses(), sim.velocities()[1].y), (&[4.0, 0.5][..], 1.1), "{table}");
    }
    for (columns, words) in [
        ("mass,x,y", ["row 1", "7 cells"]),
        ("mas,x,y", ["columns[0]", "\"mass\""]),
        ("x,y,x", ["columns[2]", "again"]),
        ("mass,x", ["columns", "\"y\""]),
    ] {
        assert_refused(read_with(table, &named(columns)), InvalidInput, &words);
    }
    assert_refused(read_with("1,?\n3,4", &named("x,y")), InvalidInput, &["row 1, column 2"]);
}

#[test]
fn colours_have_their_css_names() {
    let colors: Vec<_> = read(sample!("colour-names.csv")).unwrap().colors().collect();
    assert_eq!(colors, [Color::hex(0xffa500), Color::hex(0x0000ff)]);
    assert_eq!("RebeccaPurple".parse(), Ok(Color::hex(0x663399)));
}

#[test]
fn a_report_names_what_is_ignored_and_warns_of_numbers() {
    let inspect = |table: &str| inspect_csv(table, &TableOptions::new()).unwrap();
    let report = inspect(",X (km),y,heft,notes\n0,1,2,3,hot\n1,1,2,3,cold");
    assert_eq!(report.columns, [("X (km)".into(), "x"), ("y".into(), "y")]);
    assert_eq!((report.rows, report.ignored), (2, vec!["heft".into(), "notes".into()]));
    let warning = report.warning.unwrap();
    assert!(warning.contains("\"heft\"") && !warning.contains("notes"), "{warning}");
    assert!(inspect("x,y,mass,speed\n1,2,3,4").warning.is_some());
    let misspelt = sample!("dates.csv").replacen("Star", "Stra", 1);
    assert!(inspect(&misspelt).warning.unwrap().contains("several dates"));
    assert_eq!(inspect("x,y,notes\n1,2,hot").warning, None);
    assert_eq!(inspect("x,y,vx,vy,mass,heft\n1,2,3,4,5,6").warning, None);
    assert_eq!(inspect(sample!("dates.csv")).columns[1], ("date (JD)".into(), "time"));
}
