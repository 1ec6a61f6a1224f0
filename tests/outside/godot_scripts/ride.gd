extends "job.gd"
## Rolls ball.tscn on each scene in turn. A scene's balls run at once, and pass through each other.

const BALL_LAYER := 2


func answer(request: Variant) -> Variant:
	var results := {}
	for key: String in request:
		results[key] = await ride(request[key])
	return results


func ride(job: Dictionary) -> Array:
	var scene := add_scene(job.scene)
	var entry: Area3D = scene.find_child(job.entry + "_Entry_Area")
	var exit: Area3D = scene.find_child(job.exit + "_Exit_Area")
	for blade in scene.find_children("*_Diverter"):
		blade.diverted = job.get("diverted", false)
	var records := {}
	for launch: Dictionary in job.balls:
		var ball: RigidBody3D = load("res://ball.tscn").instantiate()
		ball.collision_layer = BALL_LAYER
		ball.position = entry.global_transform * from_blender(launch.place)
		ball.linear_velocity = entry.global_basis * from_blender(launch.velocity)
		ball.angular_velocity = entry.global_basis * from_blender(launch.spin)
		scene.add_child(ball)
		records[ball] = {"places": [], "exit": to_blender(exit.global_position), "exit_speed": null}
	exit.collision_mask |= BALL_LAYER
	var nearest := {}

	for tick in job.seconds * Engine.physics_ticks_per_second:
		await physics_frame
		for ball: RigidBody3D in records:
			records[ball].places.append(to_blender(ball.position))
			# The area first notices a ball well before the exit, so its speed is read further on.
			var distance := ball.position.distance_to(exit.global_position)
			if exit.overlaps_body(ball) and distance < nearest.get(ball, INF):
				nearest[ball] = distance
				records[ball].exit_speed = ball.linear_velocity.length()
			elif ball in nearest:
				nearest[ball] = 0.0  # A backstop may send it past again.
	var results := records.values()
	scene.free()
	return results
