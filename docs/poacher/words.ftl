# How that is told.

happened-poaching = { who } took a rabbit{ where-and-when }
