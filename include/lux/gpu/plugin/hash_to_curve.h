/**
 * @file
 * A backend's hash_to_curve family. Part of the ABI of lux/gpu/backend_plugin.h.
 */
#ifndef LUX_GPU_PLUGIN_HASH_TO_CURVE_H
#define LUX_GPU_PLUGIN_HASH_TO_CURVE_H
#endif
