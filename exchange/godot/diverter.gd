@tool
extends Node3D
## The blade of a split. Set `diverted` to swing it, with its collider.

## Whether it sends the ball on to the branch.
@export var diverted := false:
	set(value):
		diverted = value
		if is_node_ready():
			_swing()

@export_group("Hinge")
@export var axis := Vector3.UP
@export_range(-180, 180, 0.01, "radians_as_degrees") var straight_angle := 0.0
@export_range(-180, 180, 0.01, "radians_as_degrees") var diverted_angle := 0.0


func _ready() -> void:
	_swing()


func _swing() -> void:
	basis = Basis(axis.normalized(), diverted_angle if diverted else straight_angle)
