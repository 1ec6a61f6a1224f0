// Rolls balls in the engine that its argument names. See rapier.py.
// Each line of standard input is a run as JSON, and is answered by a line of the ball's samples.
import { createInterface } from "node:readline";

const { start } = await import(`./${process.argv[2]}.mjs`);

const apart = (one, other) => Math.hypot(...one.map((value, axis) => value - other[axis]));

// Tells whether the ball has passed the run's goal, come to rest, or fallen below everything.
function watcher({ goal, colliders, diameter }) {
  const heights = colliders.flatMap(({ vertices }) => vertices.map((vertex) => vertex[2]));
  const floor = heights.reduce((lowest, z) => Math.min(lowest, z), Infinity) - 2 * diameter;
  let hasReached = false;
  return (position, velocity, seconds) => {
    const isNear = apart(position, goal) < diameter / 2;
    hasReached ||= isNear;
    const isAtRest = seconds > 0.2 && Math.hypot(...velocity) < diameter / 4;
    return (hasReached && !isNear) || isAtRest || position[2] < floor;
  };
}

function roll(run) {
  const world = start(run);
  const isOver = run.goal ? watcher(run) : () => false;
  const stepsPerSample = Math.max(1, Math.round(run.sample_every / run.step));
  const samples = [];
  for (let step = 0; step * run.step <= run.seconds + 1e-9; step++) {
    if (step % stepsPerSample === 0) {
      const [position, velocity, seconds] = [world.position(), world.velocity(), step * run.step];
      samples.push([seconds, ...position, ...velocity]);
      if (isOver(position, velocity, seconds)) break;
    }
    world.step();
  }
  world.free();
  return samples;
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(roll(JSON.parse(line))));
}
