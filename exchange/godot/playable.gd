extends Node3D
## Sends each ball in again a second after it has reached the floor or come to rest, or on Space.

const PAUSE := 1.0  # Seconds.
const RESTING_SPIN := 0.5  # Radians a second.

var _starts := {}
var _seconds_done := {}


func _ready() -> void:
	for ball: RigidBody3D in find_children("*", "RigidBody3D", false):
		_starts[ball] = [ball.transform, ball.linear_velocity, ball.angular_velocity]
		_seconds_done[ball] = 0.0
		ball.contact_monitor = true
		ball.max_contacts_reported = 4


func _process(delta: float) -> void:
	for ball: RigidBody3D in _starts:
		var is_down: bool = $Floor in ball.get_colliding_bodies()
		if is_down or ball.angular_velocity.length() < RESTING_SPIN:
			_seconds_done[ball] += delta
		if _seconds_done[ball] > PAUSE or Input.is_action_just_pressed("ui_accept"):
			_send_in(ball)


func _send_in(ball: RigidBody3D) -> void:
	ball.transform = _starts[ball][0]
	ball.linear_velocity = _starts[ball][1]
	ball.angular_velocity = _starts[ball][2]
	_seconds_done[ball] = 0.0
