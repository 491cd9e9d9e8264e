// What an array's shader knows of its instance. A lone array has it in uniforms, and a pass in a table.
#ifdef OPL_INSTANCE_TABLE
#define OPL_PER_INSTANCE
#else
#define OPL_PER_INSTANCE uniform
#endif

OPL_PER_INSTANCE vec3 opl_eyeAnchor;   // A cell near the eye, from which world positions are measured.
OPL_PER_INSTANCE mat4 opl_worldToView; // It takes positions that are measured from opl_eyeAnchor.
OPL_PER_INSTANCE mat4 opl_nodeToView;
OPL_PER_INSTANCE mat4 opl_uprightToView; // From the upright axes at the node, or at the eye for weather.
OPL_PER_INSTANCE vec3 opl_upInView;
OPL_PER_INSTANCE vec3 opl_nodeVelocity; // In the view.
OPL_PER_INSTANCE float opl_daylight;
OPL_PER_INSTANCE int opl_firstLight;
OPL_PER_INSTANCE vec4 opl_details[OPL_MEMBERS];
OPL_PER_INSTANCE uvec4 opl_inputs[OPL_INPUT_TEXELS];

int opl_planeStride;
