"""`clankie mcp`: a run whose mind is an MCP client."""
