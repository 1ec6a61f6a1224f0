extends SceneTree
## What the scripts share: each defines `answer`, and speaks in Blender's axes. See godot.py.


func answer(_request: Variant) -> Variant:
	return null


func _initialize() -> void:
	await process_frame
	var result: Variant = await answer(JSON.parse_string(FileAccess.get_file_as_string("request.json")))
	FileAccess.open("answer.json", FileAccess.WRITE).store_string(JSON.stringify(result))
	quit()


func from_blender(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[2], -numbers[1])


func to_blender(vector: Vector3) -> Array:
	return [vector.x, -vector.z, vector.y]


func add_scene(path: String) -> Node:
	var scene: Node = load("res://" + path).instantiate()
	root.add_child(scene)
	return scene
