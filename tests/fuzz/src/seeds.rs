//! Starts each corpus from the presets, the cases and the samples.

use starwheel::{AnySimulation, PresetOptions, Scene, presets, with_simulation};
use std::fs;
use std::path::{Path, PathBuf};

fn here() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()).collect()
}

/// Writes `seeds` into the corpus of `target`.
pub fn plant(target: &str, seeds: Vec<Vec<u8>>) {
    let corpus = here().join("corpus").join(target);
    fs::create_dir_all(&corpus).unwrap();
    for (index, seed) in seeds.iter().enumerate() {
        fs::write(corpus.join(format!("seed-{index}")), seed).unwrap();
    }
}

/// Scenes that between them use every key and every solver.
pub fn scenes() -> Vec<Vec<u8>> {
    let sample = |name| fs::read_to_string(here().join(format!("../samples/{name}.json"))).unwrap();
    let mut scenes = Vec::from(["scene-v1", "rigid-v1", "live-v1", "game-v1"].map(sample));
    for preset in presets() {
        let scene = Scene::preset(preset.name, &PresetOptions::new().count(20)).unwrap();
        scenes.push(scene.to_json().unwrap());
    }
    for (solver, count) in [("auto", 280), ("tree", 40), ("mesh", 40)] {
        scenes.push(format!(
            r#"{{"dt":0.01,"forces":[{{"type":"gravity","softening":0.2,"tolerance":0.01,"solver":"{solver}"}}],
            "bodies":[{{"position":[2,1],"mass":3}}],"populations":[{{"type":"scatter","count":{count},
            "min":[0,0],"max":[1,1],"speed":1,"body":{{"mass":1}}}}]}}"#
        ));
    }
    for case in files_in(&here().join("../cases")).iter().flat_map(|topic| files_in(topic)) {
        if let Ok(case) = serde_json::from_slice::<serde_json::Value>(&fs::read(case).unwrap()) {
            scenes.push(case["scene"].to_string());
        }
    }
    scenes.into_iter().map(String::into_bytes).collect()
}

/// The planets in each dialect, the layouts of public files, and a table with every column.
pub fn tables() -> Vec<Vec<u8>> {
    let every_column = "time,id,x,y,z,vx,vy,vz,mass,radius,charge,name,color\n\
        0,0,1,2,3,4,5,6,7,8,9,a,#fff\n1,0,1,2,3,4,5,6,7,8,9,\"'=a\",#fff\n1,1,0,0,0,0,0,0,1,0,0,,\n";
    let samples =
        ["../samples/planets", "../samples/tables"].map(|path| files_in(&here().join(path)));
    samples
        .iter()
        .flatten()
        .map(|path| fs::read(path).unwrap())
        .chain([every_column.into()])
        .collect()
}

/// Each scene a few steps in, when solvers and contacts have state to save.
pub fn snapshots() -> Vec<Vec<u8>> {
    let under_way = |scene: &Vec<u8>| {
        let mut any = AnySimulation::from_json_bytes(scene).ok()?;
        with_simulation!(&mut any, sim => sim.advance(5.5 * sim.dt(), 8)).ok()?;
        any.snapshot().ok()
    };
    scenes().iter().filter_map(under_way).collect()
}
