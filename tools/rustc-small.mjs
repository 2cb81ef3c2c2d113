#!/usr/bin/env node
// Stands between Cargo and rustc, so that the wasm's hot loops are compiled for speed and all the
// rest for size.
//
// Stable Rust has one optimisation level for a whole crate, but LLVM can be told function by
// function. So this compiles twice: once, without optimising, to learn the functions' names, and
// then in earnest. If the names ever stop matching, the wasm only grows.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const FOR_SPEED = [];
const FOR_BOTH = ["optsize"];
const FOR_SIZE = ["optsize", "minsize"];

/** A function gets the first row that its name mentions: a module, a type or a function. */
const LEVELS = [
  [FOR_SIZE, "serde_core serde_json fmt drop_in_place"],
  [FOR_BOTH, "sort starwheel::error"],
  [FOR_SIZE, "collision::rules collision::queries collision::merge galaxy::population"],
  [FOR_SIZE, "render::fit render::scenery render::field_lines render::style"],
  [FOR_SIZE, "Disc::new Palette::new Ring::at Bell::new stamp_at draw_cuboid"],
  [FOR_SIZE, "nbody::plan nbody::audit with_plan Terms::new Walk::open far::energy DiscSweep::new"],
  [FOR_SIZE, "Fft::new gains Depths::new Mesh::spectra Mesh::potential drop_slow"],
  [FOR_BOTH, "collision::geometry collision::walls mesh::layout mesh::outside render::trails"],
  [FOR_BOTH, "tree::survey Convolution::new"],
  [FOR_BOTH, "mesh::Mesh starfield::Starfield Exposure::gather light_knots render::canvas"],
  [FOR_SPEED, "nbody::direct nbody::rough nbody::tree nbody::mesh math::lanes nbody::cloud"],
  [FOR_SPEED, "integrate::disc finish_in_fours drift_and_clear"],
  [FOR_SPEED, "math::quick galaxy::fours Start::draw kindle::describe"],
  [FOR_SPEED, "forces::attractor forces::halo central::pull collision"],
  [FOR_SPEED, "render::starfield render::world render::specks"],
  [FOR_SIZE, "starwheel::scene starwheel::wasm forces::set edit_bodies edit_forces"],
  [FOR_BOTH, "starwheel::bodies starwheel::forces starwheel::integrate starwheel::simulation"],
  [FOR_BOTH, "starwheel::nbody starwheel::fields starwheel::galaxy starwheel::render"],
].map(([attributes, paths]) => {
  // A mangled name spells each step of a path with its length first: `5nbody4tree`.
  const mangled = paths.replace(/(\w+)(::)?/g, (_, step) => step.length + step);
  return { attributes, pattern: new RegExp(mangled.replaceAll(" ", "|")) };
});

/** Exports have plain names. The standard library's generics stay as they are: hot loops use them. */
function attributesOf(name) {
  if (!name.startsWith("_R")) return FOR_SIZE;
  return LEVELS.find(({ pattern }) => pattern.test(name))?.attributes ?? FOR_SPEED;
}

function attributeTable(ir) {
  const names = Array.from(ir.matchAll(/^define [^@]*@"?([^"(]+)/gm), ([, name]) => name);
  return names.flatMap((name) => attributesOf(name).map((one) => `${name},${one}\n`)).join("");
}

// Node does not pass on the descriptors that this names, and rustc would warn of that.
delete process.env.CARGO_MAKEFLAGS;

function compile(args) {
  try {
    execFileSync(process.argv[2], args, { stdio: "inherit" });
  } catch (error) {
    process.exit(error.status ?? 1);
  }
}

const args = process.argv.slice(3);
if (args.includes("--out-dir")) {
  const stem = join(args[args.indexOf("--out-dir") + 1], "starwheel-small");
  // Incremental compilation also turns off rustc's own inliner, which pays no heed to size.
  args.push("-Csymbol-mangling-version=v0", `-Cincremental=${stem}`);
  const silent = args.filter((arg) => !/^--(emit|json)=/.test(arg));
  compile([
    ...silent,
    `--emit=llvm-ir=${stem}.ll`,
    "-Clto=off",
    "-Cno-prepopulate-passes",
    "-Awarnings",
  ]);
  writeFileSync(`${stem}.csv`, attributeTable(readFileSync(`${stem}.ll`, "utf8")));
  args.push("-Cllvm-args=-unroll-runtime=0", "-Cllvm-args=-unroll-allow-partial=0");
  args.push(`-Cllvm-args=-forceattrs-csv-path=${stem}.csv`);
  // shrink/symbols.mjs reads these.
  args.push("-Clink-arg=--emit-relocs");
}
compile(args);
