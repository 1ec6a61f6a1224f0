@tool
extends RigidBody3D
## A ball for Wire Rail's rails. It warns of each project setting that is too coarse for its size.

const NEEDS := {}


func _ready() -> void:
	if Engine.is_editor_hint():
		ProjectSettings.settings_changed.connect(update_configuration_warnings)


func _get_configuration_warnings() -> PackedStringArray:
	var warnings := PackedStringArray()
	for rule: String in NEEDS:
		for key: String in NEEDS[rule]:
			var wanted: Variant = NEEDS[rule][key]
			var found: Variant = ProjectSettings.get_setting("physics/" + key, wanted)
			if not _meets(found, rule, wanted):
				warnings.append(
					"In Project Settings, set physics/%s to %s. It is %s." % [key, wanted, found]
				)
	return warnings


func _meets(found: Variant, rule: String, wanted: Variant) -> bool:
	match rule:
		"at least":
			return found >= 0.99 * wanted
		"at most":
			return found <= 1.01 * wanted
		"about":
			return found >= wanted / 1.5 and found <= wanted * 1.5
	return found == wanted
