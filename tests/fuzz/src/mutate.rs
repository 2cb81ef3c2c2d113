//! Mutations that keep an input well formed and make one of its numbers extreme.
//! Random bytes seldom do either, and so seldom reach the physics.

use libfuzzer_sys::fuzzer_mutate;
use xxhash_rust::xxh64::xxh64;

const EXTREMES: [&str; 20] = [
    "0",
    "-0",
    "1",
    "-1",
    "2",
    "0.5",
    "1e-9",
    "1e9",
    "1e-30",
    "1e23",
    "-1e23",
    "1e39",
    "1e60",
    "-1e60",
    "1e-60",
    "1e-160",
    "1e-300",
    "5e-324",
    "257",
    "4294967294",
];

/// Independent choices from libFuzzer's seed.
fn choose(seed: u32, choice: u64, among: usize) -> usize {
    (xxh64(&seed.to_le_bytes(), choice) % among.max(1) as u64) as usize
}

fn extreme(seed: u32) -> &'static str {
    EXTREMES[choose(seed, 1, EXTREMES.len())]
}

/// `text` with one of its numbers replaced.
fn with_extreme(text: &[u8], seed: u32) -> Option<Vec<u8>> {
    let in_number = |byte: &u8| matches!(byte, b'0'..=b'9' | b'.' | b'-' | b'e');
    let starts_number = |&at: &usize| in_number(&text[at]) && b" ,;:[\n".contains(&text[at - 1]);
    let starts: Vec<_> = (1..text.len()).filter(starts_number).collect();
    let start = *starts.get(choose(seed, 2, starts.len()))?;
    let end = start + text[start..].iter().take_while(|byte| in_number(byte)).count();
    Some([&text[..start], extreme(seed).as_bytes(), &text[end..]].concat())
}

/// Puts `mutant` in `data` half of the time, and otherwise lets libFuzzer mutate it.
fn offer(
    mutant: Option<Vec<u8>>,
    data: &mut [u8],
    size: usize,
    max_size: usize,
    seed: u32,
) -> usize {
    match mutant.filter(|mutant| mutant.len() <= max_size && choose(seed, 0, 2) == 0) {
        Some(mutant) => {
            data[..mutant.len()].copy_from_slice(&mutant);
            mutant.len()
        }
        None => fuzzer_mutate(data, size, max_size),
    }
}

/// Mutates a scene or a table.
pub fn text(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    offer(with_extreme(&data[..size], seed), data, size, max_size, seed)
}

/// Mutates a snapshot: a number in the JSON of its first section, or eight bytes after that.
pub fn snapshot(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mutant = || {
        let (head, rest) = data[..size].split_at_checked(20)?;
        let (len, rest) = rest.split_first_chunk()?;
        let (scene, rest) = rest.split_at_checked(u32::from_le_bytes(*len) as usize)?;
        let (mut scene, mut rest) = (scene.to_vec(), rest.to_vec());
        if choose(seed, 3, 3) == 0 {
            scene = with_extreme(&scene, seed)?;
        } else {
            let at = choose(seed, 4, rest.len());
            rest.get_mut(at..at + 8)?
                .copy_from_slice(&extreme(seed).parse::<f64>().ok()?.to_le_bytes());
        }
        Some([head, &(scene.len() as u32).to_le_bytes(), &scene, &rest].concat())
    };
    offer(mutant(), data, size, max_size, seed)
}
