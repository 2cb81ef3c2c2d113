//! Tables as people save them give the same bodies as a clean file, or a message that says why not.

use crate::{assert_refused, test};
use starwheel::{AnySimulation, Body, Color, ErrorCode, Simulation2, Simulation3, dvec2, dvec3};

const CLEAN: &str = "name,x,y,vx,mass\nSun,0,0,0,1.989e30\nEarth,-1234.5,1500000,0.25,1250\n";

fn read(table: impl AsRef<[u8]>) -> starwheel::Result<Vec<Body>> {
    let mut sim = Simulation2::default();
    sim.add_bodies_from_csv(table)?.map(|id| sim.body(id)).collect()
}

fn first_x(table: &str) -> f64 {
    read(table).unwrap_or_else(|error| panic!("{table}: {error}"))[0].position.as_slice()[0]
}

#[track_caller]
fn refused(table: impl AsRef<[u8]>, words: &[&str]) {
    assert_refused(read(table), ErrorCode::InvalidInput, words);
}

#[test]
fn every_column_reaches_its_body() {
    let mut sim = Simulation3::default();
    sim.add_body(&Body::new()).unwrap();
    let table = "color,name,charge,radius,mass,vz,vy,vx,z,y,x,id\n#f80,Io,-9,8,7,6,5,4,3,2,1,40";
    assert_eq!(sim.add_bodies_from_csv(table), Ok(1..2));
    let moving = Body::new().id(1).position(dvec3(1.0, 2.0, 3.0)).velocity(dvec3(4.0, 5.0, 6.0));
    let io = moving.mass(7.0).radius(8.0).charge(-9.0).name("Io").color(Color::hex(0xff8800));
    assert_eq!(sim.body(1).unwrap().thrust(io.thrust), io);
}

#[test]
fn the_dialect_of_a_table_does_not_change_its_bodies() {
    let expected = read(CLEAN).unwrap();
    assert_eq!((expected[1].position, expected[0].mass), (dvec2(-1234.5, 1.5e6).into(), 1.989e30));
    let under = |headings: &str| CLEAN.replace("name,x,y,vx,mass", headings);
    let dialects = [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.trim_end().into(),
        CLEAN.replace(',', ";"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', "   "),
        CLEAN.replace(',', " , "),
        CLEAN.replace('\n', ",\n"),
        CLEAN.replace('\n', "\n\n ,,, \n"),
        CLEAN.replace(',', ";").replace('.', ","),
        CLEAN.replace(',', "\t").replace('.', ","),
        CLEAN.replace('-', "−").replace("e30", " × 10^30"),
        CLEAN.replace("e30", "D+30"),
        format!("\u{feff}sep=,\n{CLEAN}"),
        format!("Planets by x and y\n\"open quote\n\nSource:,NASA,2024\n{CLEAN}# the end\n"),
        format!("```csv\n{CLEAN}```\n"),
        format!("# {}", CLEAN.replace(',', " ")),
        CLEAN.replace("\nEarth", "\nname,x,y,vx,mass\nEarth"),
        under("NAME,X (km),Y [km],V_x / km s-1,\"Mass\n(kg)\""),
        under("name,x（km）,y,vx,mass\n,,,,kg"),
        under("Name,pos_x_m,PositionY,x velocity,Masse in kg"),
        under("name,x,y,vx,mass\n,km,(km),km/s,10^3 kg"),
        "|name|x|y|vx|mass|\n|-|--:|--:|--:|--:|\n|Sun|0|0|0|1.989e30|\n|Earth|-1234.5|1500000|.25|1250|".into(),
        "name,x,y,vx,mass\nSun,0,0,,1.989E+30\nEarth,\"-1,234.5\",\"1,500,000\",0.25,\"1,250\"".into(),
        "name;x;y;vx;mass\nSun;0;0;0;1,989E+30\nEarth;-1.234,5;1.500.000;0,25;1.250".into(),
        "name;x;y;vx;mass\nSun;0;0;0;1,989E+30\nEarth;-1\u{a0}234,5;1 500 000;0,25;1\u{202f}250".into(),
        "name;x;y;vx;mass\nSun;0;0;0;1.989E+30\nEarth;-1'234.5;1’500’000;0.25;1'250".into(),
        ",name,x,y,vx,mass,ax,T (K),mass error,notes\n0,Sun,0,0,0,1.989e30,\"1,5\",?,,hot\n1,Earth,-1234.5,1500000,0.25,1250".into(),
    ];
    for table in dialects {
        assert_eq!(read(&table).as_ref(), Ok(&expected), "{table}");
    }
}

#[test]
fn names_survive_each_encoding() {
    let table = "x,y,name\n0,0,Cérès – €";
    let utf16 = |unit: fn(u16) -> [u8; 2], text: &str| {
        text.encode_utf16().flat_map(unit).collect::<Vec<_>>()
    };
    let marked = format!("\u{feff}{table}");
    for bytes in [
        marked.clone().into_bytes(),
        utf16(u16::to_le_bytes, &marked),
        utf16(u16::to_be_bytes, &marked),
        utf16(u16::to_le_bytes, table),
        b"x,y,name\n0,0,C\xe9r\xe8s \x96 \x80".into(),
    ] {
        assert_eq!(read(bytes).unwrap()[0].name.as_deref(), Some("Cérès – €"));
    }
}

#[test]
fn a_number_with_two_readings_is_refused_by_row_and_column() {
    refused("x,y\n1,2\n3,\"1,234\"", &["row 3, column 2 (\"y\")", "1234 or 1.234"]);
    refused("x;y\r\n\r\n1,234;2", &["row 3, column 1", "ambiguous"]);
    refused("x;y\n1.234;2", &["row 2", "ambiguous"]);
    refused("x\ty\n1,234\t2", &["row 2", "ambiguous"]);
    refused("x;y\n1,234;2.5", &["row 2", "ambiguous"]);
    refused("x;y\n1,5;2.5", &["column 2", "\"1,5\" a decimal comma"]);
}

#[test]
fn other_numbers_in_the_table_settle_the_decimal_mark() {
    assert_eq!(first_x("x;y\n1,234;0\n0;0,5"), 1.234);
    assert_eq!(first_x("x;y\n1.234;0\n0;0,5"), 1234.0);
    assert_eq!(first_x("x;y\n1.234;0\n0;0.5"), 1.234);
    assert_eq!(first_x("x,y\n\"1,234\",0.5"), 1234.0);
    assert_eq!(first_x("x,y,z,mass,time\n1.234,0,,,"), 1.234);
    assert_eq!(first_x("x;y\n0,123;0"), 0.123);
    assert_eq!(first_x("x;y\n1,2340;0"), 1.234);
}

#[test]
fn a_cell_that_is_not_wholly_a_number_is_refused() {
    let cells = [
        "",
        "NaN",
        "inf",
        "1e61",
        "1e999",
        "#N/A",
        "n/a",
        "-",
        "5 kg",
        "12%",
        "(5)",
        "5-",
        "1 2",
        "1.2.3",
        "0x10",
        "1e",
        "=1+1",
        "01.02.2024",
    ];
    for cell in cells {
        refused(format!("name;x;y\nSun;{cell};{cell}\nEarth;1;1"), &["row 2, column 2"]);
    }
    refused("x,y,mass\n0,0,2\n0,0,", &["row 3, column 3", "empty"]);
    refused("x,y,mass\n0,0,-2", &["row 2, column 3", "0 or more"]);
    refused("x,y,color\n0,0,reddish", &["row 2, column 3", "hex"]);
    refused("x,y,mass,charge\n0,0,0,1", &["row 2", "charge"]);
}

#[test]
fn a_misspelt_column_is_refused_with_its_likely_name() {
    let slips = [
        ("mas", "mass"),
        ("Mas (kg)", "mass"),
        ("msas_kg", "mass"),
        ("m", "mass"),
        ("Planet mass", "mass"),
        ("raduis", "radius"),
        ("chrage", "charge"),
        ("xv", "vx"),
        ("vx0", "vx"),
        ("zz", "z"),
        ("vx,vu", "vy"),
        ("colr", "color"),
        ("t", "time"),
    ];
    for (heading, name) in slips {
        refused(format!("x,y,{heading}\n"), &["row 1", &format!("did you mean \"{name}\"")]);
    }
    refused("x,y,Mass (kg),Mass (Earths)\n", &["column 4", "column 3 gives the mass"]);
    refused("1,2\n3,4", &["\"x\" and \"y\""]);
    refused("", &["empty"]);
    refused(b"PK\x03\x04\x14\0", &["save it as CSV"]);
}

#[test]
fn a_row_whose_cells_may_have_slipped_is_refused() {
    refused("x,y,mass\n1,2,1,234", &["row 2", "4 cells"]);
    refused("x,y,mass,\n1,2,1,234,", &["row 2", "5 cells"]);
    refused("x,y,vx,vy\n1,2,3", &["row 2", "3 cells"]);
    refused("name x y note\nSun 1 2", &["row 2", "3 cells"]);
    refused("x,y,name\n1,2,\"Sun\n3,4,Earth\n", &["row 2", "quote"]);
    refused(format!("{CLEAN}Total,-1234.5,1500000,0.25,1.989e30"), &["row 4", "totals"]);
}

#[test]
fn a_refused_table_adds_nothing_and_uses_up_no_ids() {
    let mut sim = Simulation2::default();
    assert_refused(
        sim.add_bodies_from_csv("x,y,z\n1,2,0\n3,4,5"),
        ErrorCode::InvalidInput,
        &["row 3, column 3", "2D"],
    );
    assert_eq!(sim.count(), 0);
    assert_eq!(sim.add_bodies_from_csv("x,y,z\n1,2,0"), Ok(0..1));
}

#[test]
fn a_refused_table_leaves_none_of_its_columns() {
    let mut sim = Simulation2::default();
    sim.add_bodies_from_csv("x,y,charge\n0,0,2").unwrap();
    let before = (sim.to_csv(), sim.snapshot());
    let table = "x,y,name,radius,charge\n1,1,a,2,1\n1,2,b,-3,1";
    assert_refused(sim.add_bodies_from_csv(table), ErrorCode::InvalidInput, &["row 3", "radius"]);
    assert_eq!((sim.to_csv(), sim.snapshot()), before);
}

#[test]
fn only_the_latest_time_is_read() {
    let table = "time,id,x,y,z\n0,7,1,0,0\n2.5,7,2,0,0\n0,4,3,0,0\n2.5,4,4,0,0\n1,4,5,0,0";
    let Ok(AnySimulation::Three(sim)) = AnySimulation::from_csv(table) else { panic!("not in 3D") };
    assert_eq!((sim.time(), sim.ids()), (2.5, &[7, 4][..]));
    assert_eq!(sim.positions(), [dvec3(2.0, 0.0, 0.0), dvec3(4.0, 0.0, 0.0)]);
}

#[test]
fn names_are_written_as_text_and_read_back_unchanged() {
    let names = [
        "=1+1",
        "+1",
        "-x",
        "@SUM(A1)",
        "\t=1",
        "'=1",
        "'Oumuamua",
        "'",
        "",
        " a ",
        "a,\"b\";\r\n=c",
        "Total",
        "# 1",
        "<b>",
    ];
    let mut sim = Simulation2::default();
    for name in names {
        sim.add_body(&Body::new().name(name).color(Color([1, 2, 3, 4]))).unwrap();
    }
    sim.add_body(&Body::new()).unwrap();
    let table = sim.to_csv().unwrap();
    for start in ["=", "+", "-", "@", "\t"] {
        assert!(table.contains(&format!(",\"'{start}")) && !table.contains(&format!(",\"{start}")));
    }
    assert_eq!(read(table).unwrap(), sim.to_scene().unwrap().bodies);
}

#[test]
fn every_number_that_is_written_reads_back_exactly() {
    let mut sim = Simulation2::default();
    let spread =
        (1..4000u64).map(|index| f64::from_bits(index.wrapping_mul(0x9e37_79b9_7f4a_7c15)));
    for number in
        spread.filter(|number| number.abs() <= 1e60).chain([-0.0, 1.234, 1e60, 5e-324, 1e15, 100.0])
    {
        sim.add_body(&Body::new().position([number, 1.234]).mass(number.abs())).unwrap();
    }
    let Ok(AnySimulation::Two(twin)) = AnySimulation::from_csv(sim.to_csv().unwrap()) else {
        panic!("not in 2D")
    };
    assert!(sim.count() > 2000);
    assert_eq!(twin.snapshot(), sim.snapshot());
}

#[test]
fn the_planets_are_the_same_from_every_program_and_language() {
    macro_rules! samples {
        ($($name:literal),+) => { [$(($name, &include_bytes!(concat!("../samples/planets/", $name))[..])),+] };
    }
    let expected = read(include_bytes!("../samples/planets/plain.csv")).unwrap();
    let earth = &expected[3];
    assert_eq!((expected.len(), earth.mass, earth.radius), (9, 5.97e24, 6371.0));
    assert_eq!(
        (earth.position, earth.velocity),
        ([-149_598_023.0, 0.0].into(), [0.0, -29.783].into())
    );
    for (name, table) in samples!(
        "excel-en.csv",
        "excel-en-utf8.csv",
        "excel-en-unicode.txt",
        "excel-de.csv",
        "excel-de-utf8.csv",
        "excel-de-unicode.txt",
        "libreoffice-en.csv",
        "libreoffice-de.csv",
        "pandas-en.csv",
        "pandas-de.csv",
        "pandas-de-commas.csv"
    ) {
        assert_eq!(read(table).as_ref(), Ok(&expected), "{name}");
    }
}
