//! Films hold the pictures that the renderer draws, at the pace that was asked for.

use crate::Folder;
use starwheel::render::{Renderer, Screen};
use starwheel::{Simulation2, View};
use std::io::{Cursor, Read};

const SCENE: &str = r##"{ "dt": 0.1, "view": { "center": [0, 0], "width": 8, "trails": 9 },
    "bodies": [{ "position": [-3, 0], "velocity": [2, 0], "radius": 0.7, "color": "#f00" }] }"##;
const VIEW: &str = r#"{"background":"white"}"#;
const FILM: &str =
    "render ball.json --width 41 --height 21 --steps 2 --frames 4 --every 5 --fps 30";

/// The bytes of the film in a file of this name.
fn film(name: &str) -> Vec<u8> {
    let folder = Folder::new();
    folder.write("ball.json", SCENE);
    folder.run(&format!("{FILM} --view {VIEW} --out {name}"));
    folder.read(name)
}

fn expected_frames() -> Vec<Vec<u8>> {
    let (mut sim, mut renderer) = (Simulation2::from_json(SCENE).unwrap(), Renderer::new());
    renderer.set_view(View::from_json(VIEW).unwrap()).unwrap();
    let frames = [2, 5, 5, 5].map(|steps| {
        for _ in 0..steps {
            renderer.track(&sim).unwrap();
            sim.step().unwrap();
        }
        renderer.draw(&sim, Screen::new(41, 21)).unwrap().rgba.to_vec()
    });
    assert!(frames[0] != frames[1] && frames[0][..4] == [255; 4]);
    frames.into()
}

#[test]
fn an_animated_png_holds_each_frame_exactly() {
    let mut png = png::Decoder::new(Cursor::new(film("ball.png"))).read_info().unwrap();
    let mut milliseconds = 0;
    for expected in expected_frames() {
        let mut pixels = vec![0; expected.len()];
        png.next_frame(&mut pixels).unwrap();
        assert!(pixels == expected);
        milliseconds += png.info().frame_control.unwrap().delay_num;
    }
    assert_eq!(milliseconds, 133);
}

#[test]
fn a_gif_holds_each_frame_and_keeps_time() {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut gif = options.read_info(Cursor::new(film("ball.gif"))).unwrap();
    let mut hundredths = Vec::new();
    for expected in expected_frames() {
        let frame = gif.read_next_frame().unwrap().unwrap();
        // With so few colours the palette is exact.
        assert!(frame.buffer == expected);
        hundredths.push(frame.delay);
    }
    assert_eq!((hundredths, gif.read_next_frame().unwrap().is_none()), (vec![3, 4, 3, 3], true));
}

#[test]
fn y4m_has_the_values_of_bt_601() {
    let mut video = y4m::decode(Cursor::new(film("ball.y4m"))).unwrap();
    assert_eq!((video.get_framerate().num, video.get_framerate().den), (30_000, 1000));
    for index in 0..4 {
        let frame = video.read_frame().unwrap();
        let at = |x: usize, y: usize| {
            let half = y / 2 * 21 + x / 2;
            [frame.get_y_plane()[y * 41 + x], frame.get_u_plane()[half], frame.get_v_plane()[half]]
        };
        let ball = (20.5 + (f64::from(index) - 2.6) * 41.0 / 8.0) as usize;
        assert_eq!((at(40, 20), at(ball, 10)), ([235, 128, 128], [81, 90, 240]));
    }
    assert!(video.read_frame().is_err());
}

#[test]
fn a_film_on_a_pipe_is_y4m_and_ends_quietly_when_the_pipe_closes() {
    let folder = Folder::new();
    let mut child = folder.start("render classic --frames 100000 --out -");
    let mut start = [0; 9];
    child.stdout.take().unwrap().read_exact(&mut start).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(
        (&start, output.status.code(), &output.stderr[..]),
        (b"YUV4MPEG2", Some(0), &[][..])
    );
}

#[test]
fn a_film_that_cannot_be_made_names_the_cause_and_leaves_no_file() {
    let folder = Folder::new();
    for (arguments, words) in [
        ("--fps 10", "--frames"),
        ("--frames 2 --fps 60", "at most 50"),
        ("--frames 2 --every 0", "1 or more"),
        ("--frames 4000000 --every 1000", "in all"),
        (r#"--view {"widht":2}"#, "did you mean \"width\""),
    ] {
        folder.fail(&format!("render classic --out a.gif {arguments}"), words);
    }
    assert_eq!(folder.file_count(), 0);
}
