"""A directory laid out as an installation, of real copies, so that programs in it find their neighbours."""

def _common_directory(files):
    parts = files[0].short_path.split("/")[:-1]
    for length in range(len(parts), 0, -1):
        directory = "/".join(parts[:length]) + "/"
        if all([file.short_path.startswith(directory) for file in files]):
            return directory
    return ""

def _destinations(path, files):
    if path.endswith("/"):
        skipped = len(_common_directory(files)) if files else 0
        return [(file, path + file.short_path[skipped:]) for file in files]
    if len(files) != 1:
        fail("%s names one file, but its target has %d; end a directory's path with /" % (path, len(files)))
    return [(files[0], path)]

_COPY = """set -e
tree=$1
shift
while [ $# -gt 0 ]; do
  mkdir -p "$tree/${2%/*}"
  cp -L "$1" "$tree/$2"
  shift 2
done
"""

def _installed_tree_impl(ctx):
    tree = ctx.actions.declare_directory(ctx.label.name)
    arguments = [tree.path]
    for target, paths in ctx.attr.paths.items():
        executable = target[DefaultInfo].files_to_run.executable
        for path in paths.split(" "):
            files = [executable] if executable and not path.endswith("/") else target.files.to_list()
            for file, destination in _destinations(path, files):
                arguments += [file.path, destination]
    ctx.actions.run_shell(
        inputs = ctx.files.paths,
        outputs = [tree],
        command = _COPY,
        arguments = arguments,
        mnemonic = "InstalledTree",
        use_default_shell_env = True,
    )
    return [DefaultInfo(files = depset([tree]), runfiles = ctx.runfiles([tree]))]

_installed_tree = rule(
    implementation = _installed_tree_impl,
    attrs = {"paths": attr.label_keyed_string_dict(allow_files = True)},
)

def installed_tree(name, layout, **kwargs):
    """Copies targets into the directory `name`.

    Args:
      name: of the target and of the directory.
      layout: from an installed path to a label. A path that ends with / takes all of the label's files, each under
        the part of its own path that they do not all share.
      **kwargs: common attributes, such as `visibility`.
    """
    paths = {label: " ".join([path for path in layout if layout[path] == label]) for label in layout.values()}
    _installed_tree(name = name, paths = paths, **kwargs)
