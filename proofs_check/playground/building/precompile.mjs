// Compiles each Python file of the folder "sources" with Pyodide's own Python. The argument is its -O level.
import { loadPyodide } from "pyodide";

const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0" } });
pyodide.mountNodeFS("/sources", "sources");
const succeeded = pyodide.runPython(`
import compileall, py_compile
compileall.compile_dir(
    "/sources",
    quiet=1,
    legacy=True,
    stripdir="/sources",
    optimize=${Number(process.argv[2])},
    invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
)
`);
process.exit(succeeded ? 0 : 1);
