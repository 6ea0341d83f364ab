
/* The FMI 2.0 functions for co-simulation, around the model above. */
#include <stdlib.h>
#include <string.h>

/* The standard gives a source unit's functions this prefix. A tool that builds a shared library drops it. */
#if !defined(FMI2_FUNCTION_PREFIX) && !defined(DISABLE_PREFIX)
#define FMI2_FUNCTION_PREFIX @name@_
#endif
#include "fmi2Functions.h"

/* The time between the model's steps, in s. At zero it has no memory, and steps once in each call. */
#define PERIOD @period@
#define VARIABLES (@NAME@_INPUTS + @NAME@_OUTPUTS)

typedef struct {
    @name@_state state;
    double values[VARIABLES]; /* the inputs, and then the outputs */
    double start_time;
    double steps; /* how many the model has taken */
    int is_initialized;
} Unit;

const char *fmi2GetTypesPlatform(void) { return fmi2TypesPlatform; }
const char *fmi2GetVersion(void) { return fmi2Version; }

fmi2Status fmi2Reset(fmi2Component c)
{
    memset(c, 0, sizeof(Unit));
    @name@_reset(&((Unit *)c)->state);
    return fmi2OK;
}

fmi2Component fmi2Instantiate(fmi2String name, fmi2Type type, fmi2String guid, fmi2String resources,
                              const fmi2CallbackFunctions *functions, fmi2Boolean visible, fmi2Boolean logging)
{
    Unit *unit = type == fmi2CoSimulation && guid && !strcmp(guid, "@guid@") ? malloc(sizeof(Unit)) : NULL;
    if (unit) fmi2Reset(unit);
    return unit;
}

void fmi2FreeInstance(fmi2Component c) { free(c); }

fmi2Status fmi2SetupExperiment(fmi2Component c, fmi2Boolean has_tolerance, fmi2Real tolerance, fmi2Real start,
                               fmi2Boolean has_stop, fmi2Real stop)
{
    ((Unit *)c)->start_time = start;
    return fmi2OK;
}

/* Gives the outputs that the first step will have, and leaves the state as it is. */
static void preview(Unit *unit)
{
    @name@_state state = unit->state;
    @name@_step(&state, unit->values, unit->values + @NAME@_INPUTS);
}

fmi2Status fmi2ExitInitializationMode(fmi2Component c)
{
    preview(c);
    ((Unit *)c)->is_initialized = 1;
    return fmi2OK;
}

/* Takes each of the model's steps that begins within this one, on the inputs as they are. */
fmi2Status fmi2DoStep(fmi2Component c, fmi2Real time, fmi2Real step, fmi2Boolean is_final)
{
    Unit *unit = c;
    const double period = PERIOD;
    /* A thousandth of a period allows for the rounding in the caller's clock. */
    double due = period > 0.0 ? ceil((time + step - unit->start_time) / period - 1e-3) : unit->steps + 1.0;
    for (; unit->steps < due; unit->steps++) @name@_step(&unit->state, unit->values, unit->values + @NAME@_INPUTS);
    return fmi2OK;
}

fmi2Status fmi2GetReal(fmi2Component c, const fmi2ValueReference references[], size_t count, fmi2Real values[])
{
    Unit *unit = c;
    size_t i;
    if (!unit->is_initialized) preview(unit);
    for (i = 0; i < count; i++) {
        if (references[i] >= VARIABLES) return fmi2Error;
        values[i] = unit->values[references[i]];
    }
    return fmi2OK;
}

fmi2Status fmi2SetReal(fmi2Component c, const fmi2ValueReference references[], size_t count, const fmi2Real values[])
{
    size_t i;
    for (i = 0; i < count; i++) {
        if (references[i] >= @NAME@_INPUTS) return fmi2Error;
        ((Unit *)c)->values[references[i]] = values[i];
    }
    return fmi2OK;
}

fmi2Status fmi2EnterInitializationMode(fmi2Component c) { return fmi2OK; }
fmi2Status fmi2Terminate(fmi2Component c) { return fmi2OK; }
fmi2Status fmi2SetDebugLogging(fmi2Component c, fmi2Boolean on, size_t count, const fmi2String names[]) { return fmi2OK; }

/* The unit has no variables of the other types. */
#define NONE_OF(Type) \
    fmi2Status fmi2Get##Type(fmi2Component c, const fmi2ValueReference r[], size_t count, fmi2##Type v[]) { return count ? fmi2Error : fmi2OK; } \
    fmi2Status fmi2Set##Type(fmi2Component c, const fmi2ValueReference r[], size_t count, const fmi2##Type v[]) { return count ? fmi2Error : fmi2OK; }
NONE_OF(Integer)
NONE_OF(Boolean)
NONE_OF(String)

/* The description declares none of these abilities, but the standard wants their functions. */
fmi2Status fmi2GetFMUstate(fmi2Component c, fmi2FMUstate *state) { return fmi2Error; }
fmi2Status fmi2SetFMUstate(fmi2Component c, fmi2FMUstate state) { return fmi2Error; }
fmi2Status fmi2FreeFMUstate(fmi2Component c, fmi2FMUstate *state) { return fmi2Error; }
fmi2Status fmi2SerializedFMUstateSize(fmi2Component c, fmi2FMUstate state, size_t *size) { return fmi2Error; }
fmi2Status fmi2SerializeFMUstate(fmi2Component c, fmi2FMUstate state, fmi2Byte bytes[], size_t size) { return fmi2Error; }
fmi2Status fmi2DeSerializeFMUstate(fmi2Component c, const fmi2Byte bytes[], size_t size, fmi2FMUstate *state) { return fmi2Error; }
fmi2Status fmi2GetDirectionalDerivative(fmi2Component c, const fmi2ValueReference unknowns[], size_t unknown_count,
    const fmi2ValueReference knowns[], size_t known_count, const fmi2Real seed[], fmi2Real rates[]) { return fmi2Error; }
fmi2Status fmi2SetRealInputDerivatives(fmi2Component c, const fmi2ValueReference r[], size_t count,
    const fmi2Integer orders[], const fmi2Real values[]) { return fmi2Error; }
fmi2Status fmi2GetRealOutputDerivatives(fmi2Component c, const fmi2ValueReference r[], size_t count,
    const fmi2Integer orders[], fmi2Real values[]) { return fmi2Error; }
fmi2Status fmi2CancelStep(fmi2Component c) { return fmi2Error; }
fmi2Status fmi2GetStatus(fmi2Component c, const fmi2StatusKind kind, fmi2Status *value) { return fmi2Discard; }
fmi2Status fmi2GetRealStatus(fmi2Component c, const fmi2StatusKind kind, fmi2Real *value) { return fmi2Discard; }
fmi2Status fmi2GetIntegerStatus(fmi2Component c, const fmi2StatusKind kind, fmi2Integer *value) { return fmi2Discard; }
fmi2Status fmi2GetBooleanStatus(fmi2Component c, const fmi2StatusKind kind, fmi2Boolean *value) { return fmi2Discard; }
fmi2Status fmi2GetStringStatus(fmi2Component c, const fmi2StatusKind kind, fmi2String *value) { return fmi2Discard; }
