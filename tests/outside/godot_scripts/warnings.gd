extends "job.gd"
## The configuration warnings of a ball's scene, before and after their advice is followed.


func answer(path: Variant) -> Variant:
	var ball := add_scene(path)
	var before: PackedStringArray = ball._get_configuration_warnings()
	for warning in before:
		var found := RegEx.create_from_string("set (\\S+) to (.+?)\\. It is").search(warning)
		var value := found.get_string(2)
		ProjectSettings.set_setting(found.get_string(1), float(value) if value.is_valid_float() else value)
	return {"before": before, "after": ball._get_configuration_warnings()}
