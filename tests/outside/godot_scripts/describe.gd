extends "job.gd"
## Lists the nodes of each scene, as Godot has made them.


func answer(paths: Variant) -> Variant:
	var scenes := {}
	for path: String in paths:
		var scene := add_scene(path)
		scenes[path] = scene.find_children("*", "Node3D", true, false).map(describe)
		scene.free()
	return scenes


func describe(node: Node3D) -> Dictionary:
	var facts := {"name": node.name, "class": node.get_class(), "rail": node.get_meta("rail_name", "")}
	if node is StaticBody3D and node.physics_material_override:
		facts.friction = node.physics_material_override.friction
		facts.bounce = node.physics_material_override.bounce
	if node is CollisionShape3D and node.shape is ConcavePolygonShape3D:
		facts.corners = Array(node.global_transform * node.shape.get_faces()).map(to_blender)
	if node is Path3D:
		var follower := PathFollow3D.new()
		follower.loop = false
		node.add_child(follower)
		facts.length = node.curve.get_baked_length()
		facts.places = []
		facts.ups = []
		for step in 41:
			follower.progress_ratio = step / 40.0
			facts.places.append(to_blender(follower.global_position))
			facts.ups.append(to_blender(follower.global_basis.y))
	return facts
