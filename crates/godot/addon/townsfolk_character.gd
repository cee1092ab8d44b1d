class_name TownsfolkCharacter
extends Node
## Makes its parent the body of one character in a [TownsfolkWorld].
##
## While this node is in the tree the character is driven: they decide, and the game carries out
## each [member intent] and calls [method finish]. Afterwards they live on off-screen. A player
## stays a player, and has no intents.

## The character wants the game to carry out [code]began.action[/code], in place of anything else.
signal intent_began(began: Dictionary)
## The world has taken the intent back and given no other, as when the character has died.
signal intent_withdrawn
## Something has happened to the character. [code]item.kind.type[/code] says what.
signal news_arrived(item: Dictionary)

## The world that the character is in. By default it is the nearest one above this node.
@export var world: TownsfolkWorld:
	set(value):
		_leave()
		world = value
		_join()
## What the content calls the character.
@export var key: String = "":
	set(value):
		_leave()
		key = value
		_join()

## The character's id. It is 0 until a world is open that has them alive in it.
var npc_id: int = 0
## What the character is waiting for the game to carry out. It is empty if there is nothing.
var intent: Dictionary = {}

var _joined: TownsfolkWorld


func _enter_tree() -> void:
	_join()


func _exit_tree() -> void:
	_leave()


## Says that the [member intent] has been carried out.
func finish() -> void:
	_report("done")


## Says that the [member intent] could not be carried out, for a reason such as
## [code]"not_there"[/code], [code]"no_route"[/code] or [code]"blocked"[/code].
func fail(reason: String) -> void:
	_report({"type": "failed", "failure": reason})


## Says that the [member intent] was cut short. The character will ask for it again.
func break_off() -> void:
	_report("interrupted")


## What is uppermost in the character's mind, for a thought bubble.
func thought_text() -> String:
	if npc_id == 0 or _joined.is_dead(npc_id):
		return ""
	var thought: Variant = _joined.thought(npc_id)
	return thought.text if thought else ""


func _join() -> void:
	if not is_inside_tree():
		return
	_joined = world if is_instance_valid(world) else _world_above()
	if _joined:
		_joined._add(self)
	else:
		push_error("townsfolk: %s has no TownsfolkWorld" % get_path())


func _leave() -> void:
	if is_instance_valid(_joined):
		_joined._remove(self)
	_joined = null
	npc_id = 0


func _world_above() -> TownsfolkWorld:
	var node: Node = get_parent()
	while node and not node is TownsfolkWorld:
		node = node.get_parent()
	return node


func _report(outcome: Variant) -> void:
	if intent.is_empty():
		push_error("townsfolk: %s has no intent to report on" % key)
		return
	# The world may have withdrawn it since the last frame, which is no mistake of the game's.
	var open: Variant = _joined.open_intent(npc_id)
	if open != null and open.id == intent.id:
		_joined.report(intent.id, outcome)
		if _joined.last_error:
			return
	intent = {}


func _assign(id: int) -> void:
	npc_id = id
	_follow(null)


func _follow(open: Variant) -> void:
	if open == null and not intent.is_empty():
		intent = {}
		intent_withdrawn.emit()
	elif open != null and open.id != intent.get("id"):
		intent = open
		intent_began.emit(intent)
