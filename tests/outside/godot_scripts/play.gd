extends "job.gd"
## Plays the project's main scene for so many seconds of its own time.


func answer(seconds: Variant) -> Variant:
	var scene := add_scene(ProjectSettings.get_setting("application/run/main_scene").get_file())
	root.size = Vector2i(1152, 648)  # The default window. A headless one is square.
	var events := []
	for area: Area3D in scene.find_children("*", "Area3D", true, false):
		area.body_entered.connect(func(body: Node) -> void: events.append([area.name, body.name]))
	var camera := root.get_camera_3d()
	var balls := scene.find_children("*", "RigidBody3D", false)
	var in_view := balls.all(func(ball: Node3D) -> bool: return camera.is_position_in_frustum(ball.position))

	var frames := []  # For each, the seconds simulated and the seconds passed.
	var rate := float(Engine.physics_ticks_per_second)
	while Engine.get_physics_frames() < seconds * rate:
		var ticks := Engine.get_physics_frames()
		var clock := Time.get_ticks_usec()
		await process_frame
		frames.append([(Engine.get_physics_frames() - ticks) / rate, (Time.get_ticks_usec() - clock) / 1e6])
	return {"events": events, "frames": frames, "in_view": in_view}
