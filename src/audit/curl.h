/* Which way a tangent-space map's green channel points, from its pixels alone. */
#pragma once

#include "audit/map.h"

map_convention curl_convention(const image *picture, map_encoding encoding);
