/** Reports become scores, and decisions to disable or enable an address. It knows neither mail nor the parser. Only a round changes any of it. */
@NullMarked
package io.mailweir.process.address;

import org.jspecify.annotations.NullMarked;
