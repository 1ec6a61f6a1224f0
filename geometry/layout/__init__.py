"""From a rail's layouts to each wire's offset at every distance along the route."""
