extends SceneTree
## Plays the sample, and then misuses the addon. `cargo xtask platforms godot` runs it in a new
## project. With a display, it leaves a screenshot at the path that is its argument.

const Village = preload("res://townsfolk_sample/village.gd")
const HOUR: int = 3_600_000

var _failures: int = 0
var _spread: Array = []


func _initialize() -> void:
	# Only the frames for the screenshot are drawn, since drawing may be done in software.
	RenderingServer.render_loop_enabled = false
	var village: Village = load("res://townsfolk_sample/village.tscn").instantiate()
	root.add_child(village)
	await process_frame
	village.world.time_scale = 600.0
	village.world.failed.connect(_on_failed)
	await _steal_and_be_found_out(village)
	await _save_and_reload(village)
	await _keep_up_with_the_scene()
	await _be_inspected(village.world)
	village.world.failed.disconnect(_on_failed)
	await _misuse(village)
	print("%d checks failed" % _failures)
	quit(mini(_failures, 1))


func _steal_and_be_found_out(village: Village) -> void:
	var world: TownsfolkWorld = village.world
	var walks: Array[Dictionary] = []
	world.news_arrived.connect(_note_walk.bind(walks))
	village.word_spread.connect(func(a: int, b: int, c: int) -> void: _spread.append([a, b, c]))
	village.player.stand_at(village.map.spot_of(world.find_place("bakery")))
	# Whether a theft is seen is up to chance.
	for attempt: int in 4:
		await _wait_until(world, func() -> bool: return world.present_at("bakery").size() > 2)
		_press(KEY_S)

	await _wait_until(world, func() -> bool: return _spread.size() >= 8)
	var listener: int = _spread[-1][0]
	var theft: int = _spread[-1][2]
	var said: String = world.ask_by(listener, {"type": "about", "subject": theft}, "you").text
	print('%s, told by %s: "%s"' % [_name(world, listener), _name(world, _spread[-1][1]), said])
	_expect(world.belief(listener, theft).source.type == "told", "the theft is known by hearsay")
	_expect(listener != world.event(theft)[0].victim, "by a third party")
	var arrived: Array = walks.filter(func(it: Dictionary) -> bool: return it.type == "done")
	_expect(arrived.size() > 20, "villagers walk: %d of %d" % [arrived.size(), walks.size()])
	_expect(not walks.has({"type": "failed", "failure": "no_route"}), "every walk has a path")

	await _wait_until(world, func() -> bool: return _is_standing(world, listener))
	var beside: Vector2 = world.body_of(listener).get_parent().position - Vector2(16, 0)
	village.player.stand_at(beside)
	_press(KEY_T)
	_expect('"' in village.get_node("Log").text, "someone talks")
	if DisplayServer.get_name() != "headless":
		world.time_scale = 1.0
		await create_timer(1.0).timeout
		RenderingServer.force_draw()
		root.get_texture().get_image().save_png(OS.get_cmdline_user_args()[0])
		world.time_scale = 600.0


func _save_and_reload(village: Village) -> void:
	var world: TownsfolkWorld = village.world
	var saved: String = world.state_hash()
	var saved_at: int = world.now()
	_expect(world.save_game("user://check.world"), "it saves")
	await _wait_until(world, func() -> bool: return world.now() > saved_at + HOUR)
	_expect(world.load_game("user://check.world"), "it loads")
	_expect(world.state_hash() == saved, "the loaded world is the saved one")
	print("reloaded ", saved)
	await _wait_until(world, func() -> bool: return not _tam(world).intent.is_empty())
	_expect(_tam(world).intent == world.open_intent("tam"), "bodies go on")

	DirAccess.copy_absolute("user://check.world", "res://baked.world")
	var baked: TownsfolkWorld = TownsfolkWorld.new()
	baked.world_file = "res://baked.world"
	root.add_child(baked)
	await baked.opened
	_expect(baked.now() == saved_at and baked.control("tam") == "off_screen", "res:// loads")
	_expect(baked.is_made_from([null, "res://townsfolk_sample/content"]), "content is read")
	baked.queue_free()


func _keep_up_with_the_scene() -> void:
	DirAccess.make_dir_recursive_absolute("user://.hidden/mod")
	var file: FileAccess = FileAccess.open("user://.hidden/mod/tam.toml", FileAccess.WRITE)
	file.store_string("person.tam.name = 'Tom'")
	file.close()
	var world: TownsfolkWorld = TownsfolkWorld.new()
	world.content_folders = ["user://.hidden/mod"]
	world.failed.connect(_on_failed)
	var mara: TownsfolkCharacter = TownsfolkCharacter.new()
	mara.key = "mara"
	world.add_child(mara)
	root.add_child(world)
	world.opened.connect(world.spawn.bind({"key": "mara", "archetype": "smith"}), CONNECT_ONE_SHOT)
	await world.opened
	_expect(world.entity_name("tam") == "Tom", "a mod is read from within a hidden folder")
	_expect(mara.npc_id == world.find_npc("mara"), "a node waits for its character")

	world.save_game("user://early.world")
	var answered: Array[String] = []
	world.intent_began.connect(
		func(intent: Dictionary) -> void:
			_expect(mara.intent == intent, "a body has its intent before the world tells of it")
			answered.append(intent.id)
			mara.finish()
	)
	await _wait_until(world, func() -> bool: return answered.size() > 3)

	var times: Array[int] = []
	world.watch("tam", true)
	world.live("3h")
	world.news_arrived.connect(
		func(item: Dictionary) -> void:
			times.append(item.time)
			world.load_game("user://early.world")
	)
	var pending: int = world.news().size()
	world.announce()
	_expect(pending > 1 and times.size() == 1, "a load ends the news of the world before it")
	world.free()


func _be_inspected(world: TownsfolkWorld) -> void:
	var url: String = world.start_inspector().replace("/?", "/ask?")
	# Frames follow one another at once, and the answer takes real time.
	Engine.max_fps = 200
	for ask: String in ["pause", "resume"]:
		var request: HTTPRequest = HTTPRequest.new()
		root.add_child(request)
		request.request(url, [], HTTPClient.METHOD_POST, JSON.stringify({"ask": ask}))
		await request.request_completed
		request.queue_free()
		var before: int = world.now()
		for frame: int in 5:
			await process_frame
		_expect((world.now() == before) == (ask == "pause"), "the inspector can " + ask)
	Engine.max_fps = 0


func _on_failed(message: String) -> void:
	_expect(false, message)


func _misuse(village: Village) -> void:
	var world: TownsfolkWorld = village.world
	var tam: TownsfolkCharacter = _tam(world)
	var id: int = tam.npc_id
	var freed: Variant = tam
	tam.get_parent().free()
	_expect(world.control(id) == "off_screen", "a freed body is handed back")
	_refused(world, world.npc(freed) == {}, "freed")
	world.despawn(id)
	_refused(world, world.mood(id, "anger") == 0.0, "despawned")
	_refused(world, world.npc(village) == {}, "cannot be an argument")
	_refused(world, world.step(NAN) == {}, "cannot be an argument")
	var endless: Array = []
	endless.append(endless)
	_refused(world, world.reminded_of("brynn", endless) == [], "contains itself")
	endless.clear()

	var before: String = world.state_hash()
	_refused(world, not world.load_game("user://missing.world"), "missing.world")
	_refused(world, not world.load_game("res://missing.world"), "missing.world")
	_refused(world, not world.load_game("res://project.godot"), "not a townsfolk world")
	_refused(world, not world.save_game("user://no/such/folder.world"), "cannot write")
	world.content_folders = ["res://missing"]
	_refused(world, not world.new_game(), "res://missing")
	_expect(world.state_hash() == before, "a failure leaves the world as it was")

	var brynn: TownsfolkCharacter = world.body_of(world.find_npc("brynn"))
	await _wait_until(world, func() -> bool: return not brynn.intent.is_empty())
	world.kill(brynn)
	await _wait_until(world, func() -> bool: return brynn.intent.is_empty())
	_expect(brynn.thought_text() == "", "the dead have no thoughts")

	var odile: TownsfolkCharacter = world.body_of(world.find_npc("odile"))
	village.process_mode = Node.PROCESS_MODE_DISABLED
	world.free()
	_expect(odile.npc_id == 0 and odile.thought_text() == "", "a body outlasts its world")
	odile.finish()
	village.free()
	var empty: TownsfolkWorld = TownsfolkWorld.new()
	_refused(empty, empty.npcs() == [], "no world is open")
	empty.free()


func _note_walk(item: Dictionary, walks: Array[Dictionary]) -> void:
	if item.kind.type == "ended" and item.kind.action.type == "go":
		walks.append(item.kind.outcome)


func _is_standing(world: TownsfolkWorld, id: int) -> bool:
	return id in world.present_at(world.npc(id).place)


func _tam(world: TownsfolkWorld) -> TownsfolkCharacter:
	return world.body_of(world.find_npc("tam"))


func _name(world: TownsfolkWorld, id: int) -> String:
	return world.entity_name(id)


func _press(keycode: Key) -> void:
	var event: InputEventKey = InputEventKey.new()
	event.keycode = keycode
	event.pressed = true
	root.push_input(event)


func _wait_until(world: TownsfolkWorld, holds: Callable) -> void:
	var limit: int = world.now() + 72 * HOUR
	while not holds.call():
		if world.now() > limit:
			_expect(false, "it happens within three days: %s" % get_stack())
			quit(1)
			return
		await process_frame


func _refused(world: TownsfolkWorld, gave_nothing: bool, cause: String) -> void:
	_expect(gave_nothing and cause in world.last_error, "`%s` in `%s`" % [cause, world.last_error])


func _expect(holds: bool, what: String) -> void:
	if not holds:
		_failures += 1
		print("failed: ", what)
