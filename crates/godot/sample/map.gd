extends NavigationRegion2D
## The ground: where each place is, and the way round the buildings.

const GROUND: Rect2 = Rect2(0, 40, 1280, 580)
## Where a building stands, from the spot in front of its door.
const WALLS: Rect2 = Rect2(-42, -50, 84, 30)
## The colour of each kind of place that is not a building.
const OPEN_GROUND: Dictionary[String, Color] = {
	"square": Color("9a9078"),
	"gate": Color("9a9078"),
	"field": Color("a39550"),
	"garden": Color("5f9455"),
	"pasture": Color("6f9a58"),
	"wood": Color("2f5636"),
	"water": Color("4a7ba3"),
}

var _places: Dictionary[int, Dictionary] = {}


func _draw() -> void:
	draw_rect(GROUND, Color("4d7048"))
	for place: Dictionary in _places.values():
		var spot: Vector2 = spot_of(place.id)
		if OPEN_GROUND.has(place.kind):
			draw_circle(spot - Vector2(0, 12), 46, OPEN_GROUND[place.kind])
		else:
			var colour: Color = Color("6b5444") if place.kind == "house" else Color("8c4a38")
			draw_rect(Rect2(spot + WALLS.position, WALLS.size), colour)
		var corner: Vector2 = spot + Vector2(-60, -31)
		draw_string(ThemeDB.fallback_font, corner, place.name, HORIZONTAL_ALIGNMENT_CENTER, 120, 10)


func lay_out(places: Array) -> void:
	var geometry: NavigationMeshSourceGeometryData2D = NavigationMeshSourceGeometryData2D.new()
	geometry.add_traversable_outline(_corners(GROUND))
	_places.clear()
	for place: Dictionary in places:
		_places[place.id] = place
		if not OPEN_GROUND.has(place.kind):
			var walls: Rect2 = Rect2(spot_of(place.id) + WALLS.position, WALLS.size)
			geometry.add_obstruction_outline(_corners(walls))
	var ground: NavigationPolygon = NavigationPolygon.new()
	ground.agent_radius = 5.0
	NavigationServer2D.bake_from_source_geometry_data(ground, geometry)
	navigation_polygon = ground
	queue_redraw()


func spot_of(place: int) -> Vector2:
	var point: Variant = _places[place].position
	return Vector2(point[0], point[1]) if point else GROUND.get_center()


func place_nearest(point: Vector2) -> int:
	var nearest: int = _places.keys()[0]
	for place: int in _places:
		if spot_of(place).distance_to(point) < spot_of(nearest).distance_to(point):
			nearest = place
	return nearest


func _corners(box: Rect2) -> PackedVector2Array:
	var across: Vector2 = Vector2(box.size.x, 0)
	return [box.position, box.position + across, box.end, box.end - across]
