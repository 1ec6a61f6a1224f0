// Loads a .vpx with vpx-js, a port of Visual Pinball's loader and physics, and rolls balls on it.
// Standard input is {table, playfield, rides: [{entry, velocity, seconds, exit}]}, in table units and m/s.
// The answer has the names of the items, and for each ride a sample of x, y, z and speed every 2 ms.
const fs = require("node:fs");
const Module = require("node:module");

// These serve textures, glTF export and the wall clock, and would need a compiler.
const UNBUILT = new Set(["sharp", "pngquant", "gltf-pipeline", "microtime"]);
const loadModule = Module._load;
Module._load = (name, ...rest) => (UNBUILT.has(name) ? { nowDouble: () => 0 } : loadModule(name, ...rest));

const part = (path) => require(`vpx-js/dist/cjs/lib/${path}`);
const { Player } = part("game/player");
const { NodeBinaryReader } = part("io/binary-reader.node");
const { Vertex3D } = part("math/vertex3d");
const { GRAVITYCONST } = part("physics/constants");
const { HitLine3D } = part("physics/hit-line-3d");
const { HitLineZ } = part("physics/hit-line-z");
const { HitPlane } = part("physics/hit-plane");
const { Logger, Progress } = part("util/logger");
const { BallHit } = part("vpt/ball/ball-hit");
const { Table } = part("vpt/table/table");
const { TableLoader } = part("vpt/table/table-loader");

const SPEED_UNIT = 0.053975; // Metres a second: one table unit in 10 ms.
const BALL_RADIUS = 25;
const ARRIVED = 10; // This near its exit, a ride ends.
const FAR = 2500;

const ignore = () => {};
Logger.setLogger({ debug: ignore, info: ignore, warn: ignore, error: console.error });
Progress.setProgress({ start: ignore, end: ignore, show: ignore, details: ignore });

// It fails on any table's images from version 10.7 on, and the ball needs none.
TableLoader.prototype.loadTextures = ignore;

// First correction. To test an edge, VPX turns the ball's position and its velocity into the
// edge's frame. vpx-js turns the position twice, and the velocity not at all.
HitLine3D.prototype.hitTest = function (ball, time, collision) {
  const inFrame = (vector) => vector.clone().applyMatrix2D(this.matrix);
  const upright = Object.create(this, { hitBBox: { value: { zlow: this.zLow, zhigh: this.zHigh } } });
  const moved = { data: ball.data, state: { pos: inFrame(ball.state.pos) }, hit: { vel: inFrame(ball.hit.vel) } };
  const hitTime = HitLineZ.prototype.hitTest.call(upright, moved, time, collision);
  if (hitTime >= 0) collision.hitNormal.set(this.matrix.multiplyVectorT(collision.hitNormal));
  return hitTime;
};

// Second correction. vpx-js pushes a resting ball off its surface, by the distance between them.
// VPX's releases are built without that push.
const { handleStaticContact } = BallHit.prototype;
BallHit.prototype.handleStaticContact = function (collision, ...rest) {
  collision.hitDistance = Infinity;
  handleStaticContact.call(this, collision, ...rest);
};

// The table's own items and pitch, with its glass and sides out of the way, and its floor unless asked for.
async function load({ table: path, playfield }) {
  const table = await Table.load(new NodeBinaryReader(path), { loadInvisibleItems: true });
  Object.assign(table.data, { left: -FAR, top: -FAR, right: FAR, bottom: FAR, glassHeight: FAR });
  Object.assign(table.data, { gravity: GRAVITYCONST, overridePhysics: 0, tableHeight: 0 });
  table.generatePlayfieldHit = () => new HitPlane(new Vertex3D(0, 0, 1), playfield ? 0 : -FAR);
  return table;
}

function roll(table, { entry, velocity, seconds, exit }) {
  let seed = 1; // Contacts are taken in a random order.
  Math.random = () => (seed = (seed * 16807) % 2147483647) / 2147483647;
  const player = new Player(table).init();
  const [x, y, z] = entry;
  const ball = player.createBall({
    getBallCreationPosition: () => new Vertex3D(x, y, z - BALL_RADIUS),
    getBallCreationVelocity: () => new Vertex3D(...velocity).divideScalar(SPEED_UNIT),
    onBallCreated: ignore,
  });
  const samples = [];
  for (let ms = 2; ms <= 1000 * seconds; ms += 2) {
    player.updatePhysics(ms);
    const { pos } = ball.state;
    samples.push([pos.x, pos.y, pos.z, ball.hit.vel.length() * SPEED_UNIT]);
    if (exit && Math.hypot(pos.x - exit[0], pos.y - exit[1], pos.z - exit[2]) < ARRIVED) break;
  }
  return samples;
}

async function main() {
  const request = JSON.parse(fs.readFileSync(0, "utf8"));
  const rides = [];
  for (const ride of request.rides) rides.push(roll(await load(request), ride));
  const { items, collections } = await load(request);
  console.log(JSON.stringify({ items: Object.keys(items).filter((name) => !collections[name]), rides }));
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
