# How what is in the way is put in English. Content's own .ftl files replace any of these by name.

way-closed = { $place } is shut
way-destroyed = { $place } is in ruins
way-cut = there is no getting from { $place } to { $beyond }
