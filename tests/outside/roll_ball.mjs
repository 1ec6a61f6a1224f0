// Reads runs as JSON on standard input, and writes each ball's samples as JSON. See rapier.py.
import { readFileSync } from "node:fs";
import RAPIER from "@dimforge/rapier3d-compat";

const vector = ([x, y, z]) => ({ x, y, z });
const list = ({ x, y, z }) => [x, y, z];

function addCollider(world, { vertices, triangles, friction, restitution }) {
  const shape = RAPIER.ColliderDesc.trimesh(
    new Float32Array(vertices.flat()),
    new Uint32Array(triangles.flat()),
    RAPIER.TriMeshFlags.FIX_INTERNAL_EDGES,
  );
  world.createCollider(shape.setFriction(friction).setRestitution(restitution));
}

function addBall(world, { position, velocity, spin, diameter }) {
  const ball = world.createRigidBody(
    RAPIER.RigidBodyDesc.dynamic()
      .setTranslation(...position)
      .setLinvel(...velocity)
      .setAngvel(vector(spin))
      .setCanSleep(false),
  );
  // Multiplying by one leaves each contact with the rail's own values.
  const { Multiply } = RAPIER.CoefficientCombineRule;
  world.createCollider(
    RAPIER.ColliderDesc.ball(diameter / 2)
      .setMass(0.08)
      .setFriction(1)
      .setRestitution(1)
      .setFrictionCombineRule(Multiply)
      .setRestitutionCombineRule(Multiply),
    ball,
  );
  return ball;
}

function roll(run) {
  const world = new RAPIER.World(vector(run.gravity));
  world.lengthUnit = run.diameter;
  world.timestep = run.step;
  run.colliders.forEach((collider) => addCollider(world, collider));
  const ball = addBall(world, run);
  const stepsPerSample = Math.max(1, Math.round(run.sample_every / run.step));
  const samples = [];
  for (let step = 0; step * run.step <= run.seconds + 1e-9; step++) {
    if (step % stepsPerSample === 0) {
      samples.push([step * run.step, ...list(ball.translation()), ...list(ball.linvel())]);
    }
    world.step();
  }
  world.free();
  return samples;
}

await RAPIER.init();
process.stdout.write(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(roll)));
