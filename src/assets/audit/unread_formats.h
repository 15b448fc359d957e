/* Files of 3D and texture formats that norma knows of, but cannot read. An audit of a folder names each. */
#pragma once

/* By its extension alone: the format's name, such as "USD", or NULL. */
const char *unread_format_by_name(const char *path);

/* The same, or what its first bytes show, such as "Basis" in a KTX2 file. */
const char *unread_format_of(const char *path);
