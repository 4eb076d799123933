"""The MCP server that agents are given, and supervisors."""
