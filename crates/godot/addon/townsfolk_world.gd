class_name TownsfolkWorld
extends TownsfolkCalls
## A world of characters who notice, remember, gossip and plan.
##
## Give it a baked [member world_file] or some content, and it steps itself each frame. Characters
## live on off-screen until they have a [TownsfolkCharacter]. Every call of the engine is a method
## that this inherits from [TownsfolkCalls].

## A world has been made or loaded, in place of any other.
signal opened
## A driven character has set out to do something. See [signal TownsfolkCharacter.intent_began].
signal intent_began(intent: Dictionary)
## Something has happened. [code]item.kind.type[/code] says what, and [code]item.npc[/code] to whom.
signal news_arrived(item: Dictionary)
## A call has failed, and has changed nothing. The error has also been pushed to the debugger.
signal failed(message: String)

const _MILLIS_IN_A_DAY: int = 86_400_000
const _CONTENT_EXTENSIONS: PackedStringArray = ["toml", "ftl", "csv", "tsv", "xlsx", "ods"]
const _DEEPEST_FOLDER: int = 16

## Whether to call [method new_game] once the whole scene is ready to hear [signal opened].
@export var autostart: bool = true
## A world that the townsfolk command has baked. If this is empty, one is made from content.
@export_file("*.world") var world_file: String = ""

@export_group("Content")
## Whether the built-in village is the base game, so that every content folder is a mod of it.
@export var built_in_village: bool = true
## The base game's folder, and then each mod's.
@export_dir var content_folders: PackedStringArray = []
## What all chance follows from.
@export var world_seed: int = 1
## How many people to grow to, or 0 for those whom the content names.
@export_range(0, 10_000, 1, "or_greater") var population: int = 0
## How long a new world lives before the game begins. It starts at midnight.
@export_range(0.0, 30.0, 0.01, "or_greater", "suffix:days") var head_start: float = 0.33

@export_group("Time")
## How many game seconds pass in a real second. At 0, the world is stepped only by the game.
@export_range(0.0, 600.0, 0.1, "or_greater") var time_scale: float = 60.0
## About how long a frame may spend on thinking. Those who do not fit wait for a later frame.
@export_range(0.1, 16.0, 0.1, "suffix:ms") var frame_budget: float = 2.0

## Why the last call failed. It is empty if that call succeeded.
var last_error: String = ""
## Whether the inspector's page has paused the world. A game may want to stop its bodies too.
var is_paused_by_inspector: bool = false

var _engine: TownsfolkEngine = TownsfolkEngine.new()
var _characters: Array[TownsfolkCharacter] = []
var _bodies: Dictionary[int, TownsfolkCharacter] = {}
# Game milliseconds that have passed, and were too few to step by.
var _owed: float = 0.0
var _openings: int = 0
var _has_page_store: bool = false


func _ready() -> void:
	if autostart:
		_start.call_deferred()


func _process(delta: float) -> void:
	is_paused_by_inspector = _engine.serve_inspector()
	if not is_open() or time_scale <= 0.0 or is_paused_by_inspector:
		return
	_owed += delta * time_scale * 1000.0
	var elapsed: int = floori(_owed)
	_owed -= elapsed
	_engine.step_for(elapsed, roundi(frame_budget * 1000.0))
	if _check("step"):
		announce()


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		_release_all()


## Opens [member world_file], or else makes a world from the content. If that fails, it returns
## false, and any world that was open still is.
func new_game() -> bool:
	if world_file:
		return load_game(world_file)
	var layers: Array = [null] if built_in_village else []
	for folder: String in content_folders:
		var files: Dictionary[String, PackedByteArray] = {}
		if not _read_folder(folder, files):
			return false
		layers.append(files)
	if layers.is_empty():
		return _fail("new_game: set world_file, content_folders or built_in_village")
	_engine.create(layers, world_seed, population, roundi(head_start * _MILLIS_IN_A_DAY))
	return _check("new_game") and _begin()


## Opens a save or a baked world. Whoever has a [TownsfolkCharacter] is then driven, and no one
## else. If that fails, it returns false, and any world that was open still is.
func load_game(path: String = "user://townsfolk.world") -> bool:
	path = ResourceUID.ensure_path(path)
	if not path.begins_with("res://"):
		_engine.open_file(ProjectSettings.globalize_path(path))
		return _check("load_game") and _begin()
	# In an exported game, only Godot can read what is in res://.
	var file: FileAccess = _open(path)
	if not file:
		return false
	_engine.open_bytes(file.get_buffer(file.get_length()))
	return _check("cannot load " + path) and _begin()


## Writes the world to a file. After a failure or a crash, the old file is still whole.
func save_game(path: String = "user://townsfolk.world") -> bool:
	save(path)
	return last_error.is_empty()


## Serves the inspector on this port, or on any that is free, and returns the address to open. That
## is empty if it fails, as it does unless the addon was built with the feature `inspector`.
func start_inspector(port: int = 0) -> String:
	if port < 0 or port > 65535:
		_fail("start_inspector: there is no port %d" % port)
		return ""
	var url: Variant = _engine.start_inspector(port)
	return url if _check("start_inspector") else ""


## Whether a world has been made or loaded.
func is_open() -> bool:
	return _engine.is_open()


## The node that is the body of the character with this id, or null if they have none.
func body_of(id: int) -> TownsfolkCharacter:
	return _bodies.get(id)


## Emits the signals of the last step. Call it after a step of your own, such as
## [method TownsfolkCalls.step] or [method TownsfolkCalls.live].
func announce() -> void:
	# Whoever hears a signal may step the world, or open another.
	var opening: int = _openings
	var began: Array = intents()
	for item: Dictionary in news():
		if opening == _openings:
			news_arrived.emit(item)
		if opening == _openings and _bodies.has(item.npc):
			_bodies[item.npc].news_arrived.emit(item)
	for id: int in _bodies.keys():
		if _bodies.has(id):
			_bodies[id]._follow(open_intent(id))
	for intent: Dictionary in began:
		if opening == _openings and open_intent(intent.npc) != null:
			intent_began.emit(intent)


func _call(call_name: String, arguments: Array, fallback: Variant = null) -> Variant:
	match call_name:
		"save", "save_recording", "verify":
			arguments = [ProjectSettings.globalize_path(arguments[0])]
		"set_memory_budget":
			var folder: Variant = arguments[1] if arguments[1] or _has_page_store else "user://"
			arguments[1] = ProjectSettings.globalize_path(folder) if folder is String else folder
			_has_page_store = true
		"patch", "is_made_from":
			if not _read_layers(arguments):
				return fallback
	var result: Variant = _engine.invoke(call_name, arguments)
	if not _check(call_name):
		return fallback
	if call_name in ["spawn", "patch", "grow"]:
		_embody_the_rest()
	return result


func _start() -> void:
	if not is_open():
		new_game()


func _add(character: TownsfolkCharacter) -> void:
	_characters.append(character)
	if is_open():
		_embody(character)


func _remove(character: TownsfolkCharacter) -> void:
	_characters.erase(character)
	var id: int = character.npc_id
	character._assign(0)
	if _bodies.get(id) != character:
		return
	_bodies.erase(id)
	# A double may be left, as after a cutscene.
	for other: TownsfolkCharacter in _characters:
		if other.npc_id == id:
			_bodies[id] = other
			return
	# They may have died or been despawned, which is no mistake of the game's.
	if _engine.invoke("control", [id]) == "driven":
		set_control(id, "off_screen")
		watch(id, false)


func _release_all() -> void:
	for character: Variant in _characters.duplicate():
		if is_instance_valid(character):
			character._assign(0)


func _embody_the_rest() -> void:
	for character: Variant in _characters.duplicate():
		if is_instance_valid(character) and character in _characters and character.npc_id == 0:
			_embody(character)


# A node whose character is not alive waits for them to be spawned, and so only warns.
func _embody(character: TownsfolkCharacter) -> void:
	var id: Variant = find_npc(character.key)
	if id == null:
		_warn_if_unknown.call_deferred(character.key)
		return
	var info: Dictionary = npc(id)
	var former: TownsfolkCharacter = _bodies.get(info.id)
	_bodies[info.id] = character
	character._assign(info.id)
	if info.control != "player" and info.control != "driven":
		set_control(info.id, "driven")
	watch(info.id, true)
	if former:
		former._follow(null)


func _warn_if_unknown(key: String) -> void:
	if find_entity(key) == null:
		push_warning("townsfolk: there is no character `%s` for a TownsfolkCharacter" % key)


func _begin() -> bool:
	_owed = 0.0
	_openings += 1
	_has_page_store = false
	_bodies.clear()
	_release_all()
	_embody_the_rest()
	for id: int in _engine.driven():
		if not _bodies.has(id):
			set_control(id, "off_screen")
	opened.emit()
	return true


# Puts the files of each folder in the first of the arguments in that folder's place.
func _read_layers(arguments: Array) -> bool:
	var layers: Array = []
	for layer: Variant in arguments[0]:
		var files: Dictionary[String, PackedByteArray] = {}
		if layer is String and not _read_folder(layer, files):
			return false
		layers.append(files if layer is String else layer)
	arguments[0] = layers
	return true


# The label is the path within the layer. A whole path could go through a folder that is hidden.
func _read_folder(path: String, files: Dictionary, label: String = "") -> bool:
	var folder: DirAccess = DirAccess.open(path)
	if not folder or label.count("/") >= _DEEPEST_FOLDER:
		return _fail("cannot read the folder " + path)
	for file_name: String in folder.get_files():
		if file_name.get_extension().to_lower() in _CONTENT_EXTENSIONS:
			var file: FileAccess = _open(path.path_join(file_name))
			if not file:
				return false
			files[label.path_join(file_name)] = file.get_buffer(file.get_length())
	for inner: String in folder.get_directories():
		if not _read_folder(path.path_join(inner), files, label.path_join(inner)):
			return false
	return true


func _open(path: String) -> FileAccess:
	var file: FileAccess = FileAccess.open(path, FileAccess.READ)
	if not file:
		_fail("cannot read %s: %s" % [path, error_string(FileAccess.get_open_error())])
	return file


func _check(what: String) -> bool:
	last_error = ""
	return _engine.error.is_empty() or _fail("%s: %s" % [what, _engine.error])


func _fail(message: String) -> bool:
	push_error("townsfolk: " + message)
	failed.emit(message)
	# This comes last, since whoever hears of the failure may make calls of their own.
	last_error = message
	return false
