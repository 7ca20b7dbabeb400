"""The source of port_support, the package that a port takes along."""
