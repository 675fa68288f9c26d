package iproute2

import (
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

// routeMetric takes a metric and its value, if the next word names one. ip's
// words are the settings' names.
func (a *args) routeMetric(r *core.Route) bool {
	metric := a.metricName()
	if metric == nil {
		return false
	}
	// ip locks rto_min by itself, and cannot lock a switch or the features.
	lockable := metric.Type != setting.Switch && metric != setting.RouteFeatures
	if metric == setting.RouteMinimumRTO || lockable && a.is("lock") {
		a.addSetting(&r.Settings, setting.RouteLock, 0, metric.Name)
	}
	if metric == setting.RouteCongestion {
		const longestName = 15 // TCP_CA_NAME_MAX, less its NUL
		name := a.next()
		if name == "" || len(name) > longestName {
			a.notNative()
		}
		a.addSetting(&r.Settings, metric, 0, name)
		return true
	}
	value := a.metricValue(metric)
	_, zeroMTU := r.Settings.Lookup(setting.RouteMTU.Name)
	switch {
	case metric == setting.RouteMTU && (r.MTU != 0 || zeroMTU):
		a.notNative()
	case metric == setting.RouteMTU && value != 0:
		r.MTU = uint32(value)
	default:
		a.addSetting(&r.Settings, metric, value, "")
	}
	return true
}

func (a *args) metricName() *setting.Definition {
	for _, metric := range [...]*setting.Definition{
		setting.RouteMTU, setting.RouteHopLimit, setting.RouteAdvertisedMSS, setting.RouteRTT, setting.RouteMinimumRTO,
	} {
		if a.is(metric.Name) {
			return metric
		}
	}
	// These can be shortened, and the first that fits wins.
	for _, metric := range [...]*setting.Definition{
		setting.RouteReordering, setting.RouteWindow, setting.RouteCongestionWindow, setting.RouteInitialWindow,
		setting.RouteInitialReceive, setting.RouteFeatures, setting.RouteQuickAck, setting.RouteCongestion,
		setting.RouteRTTVariance, setting.RouteSlowStart, setting.RouteFastOpenNoCookie,
	} {
		if a.like(metric.Name) {
			return metric
		}
	}
	return nil
}

func (a *args) metricValue(metric *setting.Definition) uint64 {
	switch metric {
	case setting.RouteRTT:
		return a.roundTripTime(setting.RTTPerMillisecond)
	case setting.RouteRTTVariance:
		return a.roundTripTime(setting.RTTVariancePerMillisecond)
	case setting.RouteMinimumRTO:
		return a.roundTripTime(1)
	case setting.RouteFeatures:
		return a.routeFeatures()
	}
	word, bitSize := metric.Name, 32
	switch metric {
	case setting.RouteHopLimit:
		bitSize = 8
	case setting.RouteAdvertisedMSS:
		word = "mss"
	}
	value := a.number(bitSize, "\""+word+"\" value is invalid\n")
	if metric.Type == setting.Switch && value > 1 {
		a.wrong("\"" + word + "\" value should be 0 or 1\n")
	}
	return value
}

func (a *args) routeFeatures() (features uint64) {
	for features == 0 || a.since(617) { // before that, ip takes only one
		switch {
		case a.is("ecn"):
			features |= setting.RouteFeatureECN
		case a.since(608) && a.is("tcp_usec_ts"):
			features |= setting.RouteFeatureMicroseconds
		case features == 0:
			a.next()
			a.notNative()
			return 0
		default:
			return features
		}
	}
	return features
}
