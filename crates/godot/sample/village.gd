extends Node2D
## A small game: walk about, talk, steal, and watch the word get round.

## Someone has been told of a theft of the player's by someone else.
signal word_spread(listener: int, teller: int, theft: int)

const Map = preload("map.gd")
const Player = preload("player.gd")
const Villager = preload("villager.gd")
const VILLAGER: PackedScene = preload("villager.tscn")
const HELP: String = "Arrows: walk.  T: talk.  S: steal.  Y or N: answer.  K: save.  L: load."
const LINES_IN_LOG: int = 4
const MOST_BUBBLES: int = 12

var _lines: PackedStringArray = []
var _until_bubbles: float = 0.0

@onready var world: TownsfolkWorld = $World
@onready var map: Map = $Map
@onready var player: Player = $Player


func _ready() -> void:
	get_window().content_scale_size = Vector2i(1280, 720)
	get_window().content_scale_mode = Window.CONTENT_SCALE_MODE_CANVAS_ITEMS
	world.opened.connect(_on_opened)
	world.news_arrived.connect(_on_news)
	world.failed.connect(_log)
	player.told.connect(_log)
	world.new_game()
	_log("Steal something where it can be seen. Those who know that it was you turn red.")


func _process(delta: float) -> void:
	_until_bubbles -= delta
	if world.is_open() and _until_bubbles <= 0.0:
		_until_bubbles = 0.5
		_show_thoughts()
		var clock: String = Time.get_time_string_from_unix_time(floori(world.now() / 1000.0))
		$Clock.text = "Day %d, %s.   %s" % [world.date().day, clock.left(5), HELP]


func _unhandled_key_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo() or not world.is_open():
		return
	match (event as InputEventKey).keycode:
		KEY_T:
			player.talk(_nearest_first().map(func(it: Villager) -> Node: return it.mind))
		KEY_S:
			player.steal()
		KEY_Y:
			_answer(true)
		KEY_N:
			_answer(false)
		KEY_K when world.save_game():
			_log("Saved.")
		KEY_L when world.load_game():
			_log("Loaded.")


func _on_opened() -> void:
	map.lay_out(world.places())
	player.arrive()
	var old_bodies: Array[Node] = $Villagers.get_children()
	for info: Dictionary in world.npcs():
		var villager: Villager = VILLAGER.instantiate()
		var mind: TownsfolkCharacter = villager.get_node("Mind")
		mind.world = world
		mind.key = info.key
		villager.map = map
		$Villagers.add_child(villager)
	# The old bodies go only now, so that no one is handed back to the world in between.
	for old: Node in old_bodies:
		old.free()
	for event: int in world.events():
		for id: int in world.who_knows(event):
			if _blames_you(id, event):
				_mark(id)


func _on_news(item: Dictionary) -> void:
	var what: Dictionary = item.kind
	if what.type == "learnt" and _blames_you(item.npc, what.event):
		_mark(item.npc)
		if what.source.type == "told":
			var names: Array = [world.entity_name(what.source.teller), world.entity_name(item.npc)]
			_log("%s tells %s that you are a thief." % names)
			word_spread.emit(item.npc, what.source.teller, what.event)
	elif what.type == "proposed" and world.find_npc(Player.KEY) in what.exchange.asked:
		_log("%s %s. Y or N?" % [world.entity_name(what.exchange.asker), what.exchange.text])


func _answer(accepts: bool) -> void:
	for exchange: Dictionary in world.exchanges():
		if world.find_npc(Player.KEY) in exchange.asked:
			world.answer(exchange.id, Player.KEY, accepts)
			return


func _blames_you(id: int, event: int) -> bool:
	var belief: Variant = world.belief(id, event)
	return belief and belief.doer == world.find_npc(Player.KEY) and belief.parts[0].kind == "theft"


func _mark(id: int) -> void:
	if world.body_of(id):
		world.body_of(id).get_parent().knows_of_theft = true


# Those who are nearest have their thoughts shown, as long as no bubble hides another.
func _show_thoughts() -> void:
	var shown: Array[Rect2] = []
	for villager: Villager in _nearest_first():
		var thought: String = villager.mind.thought_text()
		villager.bubble.text = "%s: %s" % [villager.first_name, thought]
		villager.bubble.reset_size()
		var box: Rect2 = villager.bubble.get_global_rect()
		var has_room: bool = Map.GROUND.encloses(box) and not shown.any(box.grow(14).intersects)
		villager.bubble.visible = thought != "" and has_room and shown.size() < MOST_BUBBLES
		if villager.bubble.visible:
			shown.append(box)


func _nearest_first() -> Array[Node]:
	var villagers: Array[Node] = $Villagers.get_children()
	var here: Vector2 = player.position
	villagers.sort_custom(
		func(one: Node2D, other: Node2D) -> bool:
			return one.position.distance_to(here) < other.position.distance_to(here)
	)
	return villagers


func _log(line: String) -> void:
	_lines.append(line)
	_lines = _lines.slice(-LINES_IN_LOG)
	$Log.text = "\n".join(_lines)
