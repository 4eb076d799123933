"""All that imports Qt and pywebview. Qt is the engine on every system, so all run the code that is tested."""
