extends Node2D
## A body. The mind says what it wants, and this walks there or waits until it is done.

const Map = preload("map.gd")
const PIXELS_A_GAME_SECOND: float = 0.9
const NEAR_ENOUGH: float = 30.0

var map: Map
var first_name: String
## Whether they believe that the player is a thief.
var knows_of_theft: bool = false:
	set(value):
		knows_of_theft = value
		queue_redraw()

@onready var mind: TownsfolkCharacter = $Mind
@onready var bubble: Label = $Bubble
@onready var _legs: NavigationAgent2D = $Legs


func _ready() -> void:
	var info: Dictionary = mind.world.npc(mind)
	first_name = info.name.get_slice(" ", 0)
	position = _standing_room(info.place)


func _physics_process(delta: float) -> void:
	if mind.intent.is_empty():
		return
	var action: Dictionary = mind.intent.action
	if action.type == "go":
		_walk(delta * mind.world.time_scale * PIXELS_A_GAME_SECOND)
	elif mind.world.now() < mind.intent.ends:
		pass  # A real game would play an animation here.
	elif action.has("who") and not _is_here(action.who):
		mind.fail("not_there")
	else:
		mind.finish()


func _draw() -> void:
	draw_circle(Vector2.ZERO, 6, Color.BLACK)
	draw_circle(Vector2.ZERO, 5, Color("f0524a") if knows_of_theft else Color("f2e2c0"))


func _on_intent_began(intent: Dictionary) -> void:
	if intent.action.type == "go":
		_legs.target_position = _standing_room(intent.action.place)


func _walk(distance: float) -> void:
	position = position.move_toward(_legs.get_next_path_position(), distance)
	# There is no path for the first frames after the map has been laid out.
	if _legs.get_current_navigation_path().is_empty() or not _legs.is_navigation_finished():
		return
	if position.distance_to(_legs.target_position) < NEAR_ENOUGH:
		mind.finish()
	else:
		mind.fail("no_route")


func _is_here(who: int) -> bool:
	return who in mind.world.present_at(mind.world.npc(mind).place)


# Each has a spot of their own, so that a crowd can be seen to be one.
func _standing_room(place: int) -> Vector2:
	var mark: int = hash(mind.key + " stands here")
	return map.spot_of(place) + Vector2(mark % 71 - 35, mark % 31 - 9)
