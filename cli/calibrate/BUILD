# It is installed as source, since the user's own mpicc must compile it.
exports_files(["measure.c"])
