// A run's world in Rapier, for roll_ball.mjs.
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

await RAPIER.init();

export function start(run) {
  const world = new RAPIER.World(vector(run.gravity));
  world.lengthUnit = run.diameter;
  world.timestep = run.step;
  run.colliders.forEach((collider) => addCollider(world, collider));
  const ball = addBall(world, run);
  return {
    position: () => list(ball.translation()),
    velocity: () => list(ball.linvel()),
    step: () => world.step(),
    free: () => world.free(),
  };
}
