// Writes webdriver.json with this user's choice of Chrome added, and prints the copy's path.
import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";

const settings = JSON.parse(readFileSync("webdriver.json", "utf8"));
settings["goog:chromeOptions"].binary = process.env.CHROME;
const copy = resolve("target/webdriver.json");
writeFileSync(copy, JSON.stringify(settings));
console.log(copy);
