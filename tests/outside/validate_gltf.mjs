// Reads a JSON list of .glb paths on standard input, and writes each one's issues as JSON.
import { readFileSync } from "node:fs";
import validator from "gltf-validator";

const paths = JSON.parse(readFileSync(0, "utf8"));
const reports = await Promise.all(paths.map((path) => validator.validateBytes(readFileSync(path))));
process.stdout.write(JSON.stringify(reports.map((report) => report.issues)));
