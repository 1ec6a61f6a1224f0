// A run's world in Havok, for roll_ball.mjs.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const wasmBinary = readFileSync(require.resolve("@babylonjs/havok/lib/umd/HavokPhysics.wasm"));
const havok = await require("@babylonjs/havok")({ wasmBinary });

// Copies numbers into the engine's memory, and gives their address.
function stored(numbers) {
  const address = havok._malloc(numbers.byteLength);
  havok.HEAPU8.set(new Uint8Array(numbers.buffer), address);
  return address;
}

// The ball's values are 1, so multiplying leaves each contact with the rail's own.
function bodyOf(shape, motion, friction, restitution) {
  const { MULTIPLY } = havok.MaterialCombine;
  havok.HP_Shape_SetMaterial(shape, [friction, friction, restitution, MULTIPLY, MULTIPLY]);
  const [, body] = havok.HP_Body_Create();
  havok.HP_Body_SetShape(body, shape);
  havok.HP_Body_SetMotionType(body, motion);
  return body;
}

function railOf({ vertices, triangles, friction, restitution }) {
  const points = stored(new Float32Array(vertices.flat()));
  const indices = stored(new Uint32Array(triangles.flat()));
  const [, shape] = havok.HP_Shape_CreateMesh(points, vertices.length, indices, triangles.length);
  [points, indices].forEach((address) => havok._free(address));
  return bodyOf(shape, havok.MotionType.STATIC, friction, restitution);
}

function ballOf({ position, velocity, spin, diameter }) {
  const [, shape] = havok.HP_Shape_CreateSphere([0, 0, 0], diameter / 2);
  const ball = bodyOf(shape, havok.MotionType.DYNAMIC, 1, 1);
  const inertia = Array(3).fill(0.4 * (diameter / 2) ** 2);
  havok.HP_Body_SetMassProperties(ball, [[0, 0, 0], 0.08, inertia, [0, 0, 0, 1]]);
  havok.HP_Body_SetLinearDamping(ball, 0);
  havok.HP_Body_SetAngularDamping(ball, 0);
  havok.HP_Body_SetPosition(ball, position);
  havok.HP_Body_SetLinearVelocity(ball, velocity);
  havok.HP_Body_SetAngularVelocity(ball, spin);
  return ball;
}

export function start(run) {
  const [, world] = havok.HP_World_Create();
  havok.HP_World_SetGravity(world, run.gravity);
  havok.HP_World_SetIdealStepTime(world, run.step);
  havok.HP_World_SetSpeedLimit(world, 200, 1000); // A pinball spins faster than the default allows.
  const ball = ballOf(run);
  const bodies = [ball, ...run.colliders.map(railOf)];
  bodies.forEach((body) => havok.HP_World_AddBody(world, body, false));
  havok.HP_Body_SetActivationControl(ball, havok.ActivationControl.ALWAYS_ACTIVE);
  return {
    position: () => havok.HP_Body_GetPosition(ball)[1],
    velocity: () => havok.HP_Body_GetLinearVelocity(ball)[1],
    step: () => havok.HP_World_Step(world, run.step),
    free() {
      for (const body of bodies) {
        havok.HP_World_RemoveBody(world, body);
        havok.HP_Body_Release(body);
      }
      havok.HP_World_Release(world);
    },
  };
}
