extends Node2D
## Marlow, a stranger who walks about, talks and steals.

## A line for the log.
signal told(line: String)

const Map = preload("map.gd")
const KEY: String = "you"
const PIXELS_A_SECOND: float = 170.0

@export var world: TownsfolkWorld
@export var map: Map

var _place: int = 0


func _physics_process(delta: float) -> void:
	var way: Vector2 = Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	if way and world.is_open():
		var wanted: Vector2 = position + way * PIXELS_A_SECOND * delta
		stand_at(NavigationServer2D.map_get_closest_point(map.get_navigation_map(), wanted))


func _draw() -> void:
	draw_circle(Vector2.ZERO, 9, Color.WHITE)
	draw_circle(Vector2.ZERO, 7, Color("2a6df4"))


## Joins a world that has just been opened.
func arrive() -> void:
	if world.find_npc(KEY) == null:
		world.spawn({"key": KEY, "name": "Marlow", "home": "square", "coins": 30})
	_place = world.npc(KEY).place
	position = map.spot_of(_place)


func stand_at(point: Vector2) -> void:
	position = point
	if map.place_nearest(point) != _place:
		_place = map.place_nearest(point)
		world.move_to(KEY, _place)


## Talks to the first of these villagers who is here.
func talk(villagers: Array) -> void:
	var here: Array = world.present_at(_place)
	var villager: TownsfolkCharacter = null
	for mind: TownsfolkCharacter in villagers:
		if not villager and mind.npc_id in here:
			villager = mind
	if not villager:
		told.emit("There is no one here to talk to.")
		return
	world.tell(KEY, villager, "greeting")
	var hello: Dictionary = world.ask_by(villager, "greeting", KEY)
	var news: Dictionary = world.ask_by(villager, {"type": "about", "subject": "event"}, KEY)
	told.emit('%s: "%s %s"' % [world.entity_name(villager), hello.text, news.text])


## Takes something of someone else's. The world works out who sees it.
func steal() -> void:
	for thing: Dictionary in world.things_at(_place):
		if thing.owner == null or thing.owner == world.find_npc(KEY):
			continue
		var loot: int = world.move_some(thing.id, 1, KEY)
		if loot == 0:
			told.emit("You can carry no more.")
			return
		world.happen(
			{"kind": "theft", "place": _place, "doer": KEY, "victim": thing.owner, "thing": loot}
		)
		var names: Array = [world.concept_name(thing.kind), world.entity_name(thing.owner)]
		told.emit("You steal %s from %s." % names)
		return
	told.emit("There is nothing here to steal.")
